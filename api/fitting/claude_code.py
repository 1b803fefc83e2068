"""Claude Code's tools are the familiar ones under other names, with absolute paths and numbered lines."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.fitting.familiar import Bridge, renamed
from tandem.api.reading.clients.claude_code import CLAUDE_CODE

_TOOLS = {"read": "Read", "write": "Write", "edit": "Edit", "bash": "Bash"}
_ARGUMENTS = {"path": "file_path", "old": "old_string", "new": "new_string"}
_FAMILIAR_TOOLS = {own: familiar for familiar, own in _TOOLS.items()}
_FAMILIAR_ARGUMENTS = {own: familiar for familiar, own in _ARGUMENTS.items()}


class ClaudeCode(Bridge):
    def __init__(self, request: ChatRequest) -> None:
        offered = {tool.name for tool in request.tools}
        self.stands_for = {familiar: own for familiar, own in _TOOLS.items() if own in offered}
        folder = CLAUDE_CODE.project_folder(request)
        self._folder = folder and f"{folder}/"

    def to_model(self, call: ToolCall) -> ToolCall:
        if call.name not in _FAMILIAR_TOOLS:
            return call
        arguments = {_FAMILIAR_ARGUMENTS.get(key, key): value for key, value in call.parsed_arguments().items()}
        if arguments.get("replace_all") is False:  # the client fills in its default
            del arguments["replace_all"]
        if isinstance(path := arguments.pop("path", None), str):
            arguments = {"path": path.removeprefix(self._folder)} | arguments
        return renamed(call, _FAMILIAR_TOOLS[call.name], arguments)

    def result_to_model(self, call: ToolCall, result: ChatMessage) -> ChatMessage:
        if call.name != "read":
            return result
        read = CLAUDE_CODE.read(result, "Read", is_a_file=True)
        return replace(result, text=f"{read.output}\n\n{read.reminders}" if read.reminders else read.output)

    def to_client(self, call: ToolCall, files: Mapping[str, str]) -> ToolCall:
        arguments = call.parsed_arguments()
        if isinstance(path := arguments.get("path"), str) and not path.startswith("~"):
            arguments["path"] = posixpath.join(self._folder, path)
        return renamed(call, _TOOLS[call.name], {_ARGUMENTS.get(key, key): value for key, value in arguments.items()})

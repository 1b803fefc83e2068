"""Codex has a shell alone. It reads with `cat`, and changes files by patches, which it checks against its sandbox."""

import contextlib
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.fitting import patches
from tandem.api.fitting.familiar import FAMILIAR, Bridge, UnsendableError, renamed
from tandem.api.wire.responses.tools import CUSTOM_ARGUMENT

_SHELL = "exec_command"
_PATCHER = "apply_patch"  # a tool for some models, and a command for all
_READ = "cat -- "
_PATCH_OPENING, _PATCH_CLOSING = f"{_PATCHER} <<'EOF'\n", "EOF"  # every line of a patch opens with a mark
_HEADER = re.compile(  # a patch that was given as a command has a second one
    r"(?:Wall time: [^\n]{0,40}\nOutput:\n(?=Exit code:))?(?:Chunk ID|Exit code|Wall time):.{0,300}?\nOutput:\n",
    re.DOTALL,
)
_EXIT_CODE = re.compile(r"(?:Exit code:|exited with code) (-?\d{1,9})")


class Codex(Bridge):
    def __init__(self, request: ChatRequest) -> None:
        offered = {tool.name for tool in request.tools}
        self.stands_for = dict.fromkeys(FAMILIAR, _SHELL) if _SHELL in offered else {}
        if self.stands_for and _PATCHER in offered:
            self.stands_for |= {"write": _PATCHER, "edit": _PATCHER}

    def to_model(self, call: ToolCall) -> ToolCall:
        arguments = call.parsed_arguments()
        if call.name == _PATCHER and (found := patches.familiar_call(str(arguments.get(CUSTOM_ARGUMENT)))):
            return renamed(call, *found)
        if call.name != _SHELL or list(arguments) != ["cmd"]:
            return call
        command = str(arguments["cmd"])
        if found := patches.familiar_call(command.removeprefix(_PATCH_OPENING).removesuffix(_PATCH_CLOSING)):
            return renamed(call, *found)
        with contextlib.suppress(ValueError):
            if command.startswith(_READ) and command == _READ + shlex.quote(path := shlex.split(command)[-1]):
                return renamed(call, "read", {"path": path})
        return renamed(call, "bash", {"command": command})

    def result_to_model(self, call: ToolCall, result: ChatMessage) -> ChatMessage:
        header = _HEADER.match(result.text)
        code = header and _EXIT_CODE.search(header[0])
        if not header or not code:  # it was refused, or is still running
            is_refused = not header and call.name != "bash" and not result.text.startswith("Success")
            return replace(result, is_error=result.is_error or is_refused)
        output = result.text[header.end() :]
        if int(code[1]):
            return replace(result, text=f"{output}\nCommand exited with code {code[1]}".lstrip("\n"), is_error=True)
        return replace(result, text=output or "(no output)")

    def to_client(self, call: ToolCall, files: Mapping[str, str]) -> ToolCall:
        match call.name, call.parsed_arguments():
            case "bash", {"command": str(command)}:
                return renamed(call, _SHELL, {"cmd": command})
            case "read", {"path": str(path)}:
                return renamed(call, _SHELL, {"cmd": _READ + shlex.quote(path)})
            case "write", {"path": str(path), "content": str(content)}:
                return self._patching(call, patches.writing(path, content))
            case "edit", {"path": str(path), "old": str(old), "new": str(new)}:
                if (text := files.get(posixpath.normpath(path))) is None:
                    return renamed(call, _SHELL, {"cmd": _READ + shlex.quote(path)})
                return self._patching(call, patches.editing(path, old, new, text))
        raise UnsendableError(f"The call of `{call.name}` lacks an argument.")

    def _patching(self, call: ToolCall, patch: str) -> ToolCall:
        if self.stands_for[call.name] == _PATCHER:
            return renamed(call, _PATCHER, {CUSTOM_ARGUMENT: patch})
        return renamed(call, _SHELL, {"cmd": _PATCH_OPENING + patch + _PATCH_CLOSING})

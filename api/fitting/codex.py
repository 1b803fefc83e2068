"""Codex has a shell alone. It reads with `cat`, and changes files by patches, which it checks against its sandbox."""

import contextlib
import posixpath
import shlex
from collections.abc import Mapping
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.fitting import patches
from tandem.api.fitting.familiar import FAMILIAR, Bridge, UnsendableError, renamed
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.clients.codex import CODEX
from tandem.api.wire.responses.tools import CUSTOM_ARGUMENT

_SHELL = "exec_command"
_PATCHER = "apply_patch"  # a tool for some models, and a command for all
_READ = "cat -- "
_PATCH_OPENING, _PATCH_CLOSING = f"{_PATCHER} <<'EOF'\n", "EOF"  # every line of a patch opens with a mark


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
        read = CODEX.read(result, call.name, is_a_file=False)
        if read.exit_code is None:  # it was refused, or is still running
            is_refused = not read.job and call.name != "bash" and not result.text.startswith("Success")
            return replace(result, is_error=result.is_error or is_refused)
        if read.exit_code:
            text = f"{read.output}\nCommand exited with code {read.exit_code}"
            return replace(result, text=text.lstrip("\n"), is_error=True)
        return replace(result, text=read.output or "(no output)")

    def to_client(self, call: ToolCall, files: Mapping[str, str]) -> ToolCall:
        match call.name, call.parsed_arguments():
            case "bash", {"command": str(command)}:
                return renamed(call, _SHELL, {"cmd": command})
            case "read", {"path": str(path)}:
                return renamed(call, _SHELL, {"cmd": _READ + shlex.quote(path)})
            case "write", {"path": str(path), "content": str(content)}:
                return self._patching(call, patches.writing(path, content))
            case "edit", {"path": str(path), "old": str(old), "new": str(new)}:
                # A job's own edits are whole lines, which stand in the file once.
                if (text := old if call.id.startswith(OWN_CALL) else files.get(posixpath.normpath(path))) is None:
                    return renamed(call, _SHELL, {"cmd": _READ + shlex.quote(path)})
                return self._patching(call, patches.editing(path, old, new, text))
        raise UnsendableError(f"The call of `{call.name}` lacks an argument.")

    def _patching(self, call: ToolCall, patch: str) -> ToolCall:
        if self.stands_for[call.name] == _PATCHER:
            return renamed(call, _PATCHER, {CUSTOM_ARGUMENT: patch})
        return renamed(call, _SHELL, {"cmd": _PATCH_OPENING + patch + _PATCH_CLOSING})

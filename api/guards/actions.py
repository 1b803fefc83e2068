"""What a call does, read off its tool's schema and its arguments."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tandem.actors.chat import Json, Tool, ToolCall
from tandem.api.conductor.abilities import abilities_of, command_argument, content_argument, name_words, path_argument
from tandem.api.guards.results import is_failed_read, is_failure, is_users_refusal

Kind = Literal["read", "write", "edit", "shell", "look", "view", "other"]

_EDITING = {"edit", "patch", "replace", "append", "insert"}
_LOOKING = {"get", "list", "find", "search", "lookup", "look", "read", "view", "show", "fetch", "query", "check"}
_LOOKING |= {"grep", "glob", "ls", "describe", "count"}
_CHANGING = {"send", "email", "cancel", "refund", "book", "schedule", "pay", "transfer", "post", "close", "assign"}
_CHANGING |= {"add", "create", "update", "set", "delete", "remove"}
_LOOKING_COMMAND = re.compile(
    r"\s*(?:cd|cat|head|tail|ls|pwd|grep|rg|wc|nl|stat|file|find(?!.* -(?:exec|delete))|git (?:status|log|diff|show))\b"
)
_OPENS_AS_REFUSAL = re.compile(r"\W{0,3}(?:error|tool|(?:the )?user)", re.IGNORECASE)
_REDIRECT = re.compile(r"\A(?:echo|printf) [^>]*> *([\w./-]+)\Z")
_MAX_COMMAND_CHARS = 2_000


def kind_of(tool: Tool | None) -> Kind:
    if tool is None:
        return "other"
    can = abilities_of(tool)
    words = name_words(tool.name)
    if "shell" in can and not words & {"task", "agent"}:
        return "shell"
    if path_argument(tool) and words & _EDITING:
        return "edit"
    if "file_write" in can:
        return "write"
    if "image" in words:
        return "other" if words.isdisjoint(_LOOKING) else "view"
    if "file_read" in can:
        return "read"
    return "look" if words & _LOOKING else "other"


def changing_verbs(tool_name: str) -> set[str]:
    return name_words(tool_name) & _CHANGING


def same_file(one: str, other: str) -> bool:
    """An absolute path stands for the relative one that it ends in."""
    one, other = sorted(map(posixpath.normpath, (one, other)), key=len)
    return one == other or (posixpath.isabs(other) and other.endswith(f"/{one}"))


@dataclass(frozen=True)
class Action:
    """A call that is proposed, or one that has been made and has its result."""

    call: ToolCall
    tool: Tool | None
    kind: Kind
    result: str = ""

    @cached_property
    def arguments(self) -> Json:
        return self.call.parsed_arguments()

    @property
    def path(self) -> str:
        if self.tool is None or self.kind not in ("read", "write", "edit"):
            return ""
        return self._text(path_argument(self.tool))

    @property
    def content(self) -> str:
        if self.tool is None:
            return ""
        return self._text(content_argument(self.tool))

    @property
    def replaced_texts(self) -> list[str]:
        """What an edit looks for. Some tools take a list of edits."""
        listed = self.arguments.get("edits")
        edits = [edit for edit in listed if isinstance(edit, dict)] if isinstance(listed, list) else [self.arguments]
        found = (value for edit in edits for key, value in edit.items() if "old" in name_words(key))
        return [value for value in found if isinstance(value, str)]

    @property
    def command(self) -> str:
        if self.tool is None or self.kind != "shell":
            return ""
        return self._text(command_argument(self.tool))[:_MAX_COMMAND_CHARS]

    @cached_property
    def failed(self) -> bool:
        if self.kind == "read":
            return is_failed_read(self.result)
        return is_failure(self.result, of_shell=self.kind == "shell")

    @cached_property
    def was_refused(self) -> bool:
        """A file or a search may hold the same words."""
        return is_users_refusal(self.result) and (not self.only_looks or bool(_OPENS_AS_REFUSAL.match(self.result)))

    @property
    def only_looks(self) -> bool:
        if self.kind != "shell":
            return self.kind in ("read", "look", "view")
        parts = re.split(r"[;&|\n]+", self.command.strip())
        return ">" not in self.command and all(map(_LOOKING_COMMAND.match, parts))

    @property
    def is_a_change(self) -> bool:
        """By its tool's name. `calculate_area` is none, though it is no lookup either."""
        return self.kind in ("write", "edit") or (self.kind == "other" and bool(changing_verbs(self.call.name)))

    def touches(self, path: str) -> bool:
        if self.kind == "shell":
            return posixpath.basename(path) in self.command and not self.command.startswith("ls")
        return bool(self.path) and same_file(self.path, path)

    def changes(self, path: str) -> bool:
        if self.kind != "shell":
            return self.kind in ("write", "edit") and self.touches(path)
        name = re.escape(posixpath.basename(path))
        return bool(
            re.search(rf"(?:\b(?:rm|mv|sed -i|tee|truncate)\b[^;&|<$`]*|> *)(?<![\w.-]){name}(?![\w.-])", self.command)
        )

    @property
    def overwritten(self) -> str:
        """The file whose content it replaces."""
        if self.kind == "write":
            return self.path
        redirect = _REDIRECT.search(self.command)
        return redirect[1] if redirect else ""

    @property
    def operands(self) -> set[str]:
        """Of a command, without its flags."""
        return {word.strip("'\"").rstrip("/") for word in self.command.split()[1:] if word[0] not in "-&|;>"}

    def repeats(self, other: "Action") -> bool:
        return self.call.name == other.call.name and self.arguments == other.arguments

    def _text(self, argument: str | None) -> str:
        value = self.arguments.get(argument or "")
        return value if isinstance(value, str) else ""

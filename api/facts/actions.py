"""What one call does to files, read off its tool's schema and its arguments."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json, Tool, ToolCall
from tandem.api.facts.abilities import abilities_of, command_argument, content_argument, name_words, path_argument
from tandem.api.facts.commands import Command, read_command

Kind = Literal["read", "write", "edit", "shell", "other"]

# A schema does not tell `read(path)` from `delete(path)`, or `write` from `append`, so these are clients' own names.
_READERS = ({"read"}, {"read", "file"}, {"read", "text", "file"}, {"view", "file"})
_WRITERS = ({"write"}, {"write", "file"}, {"write", "to", "file"}, {"create", "file"})
_PATCHED = re.compile(r"\*\*\* (?:Update|Delete) File: ([^\\\"]{1,300})")  # in Codex's patches, as JSON


def kind_of(tool: Tool) -> Kind:
    name = name_words(tool.name.rpartition("__")[2])
    if "shell" in abilities_of(tool):
        return "shell"
    if not path_argument(tool):
        return "other"
    if any(name_words(key) & {"old", "edits"} for key in tool.properties):
        return "edit"
    if content_argument(tool):
        return "write" if name in _WRITERS else "other"
    return "read" if name in _READERS else "other"


@dataclass(frozen=True)
class Action:
    """A call that is proposed, or one that has been made."""

    call: ToolCall
    tool: Tool
    kind: Kind

    @cached_property
    def arguments(self) -> Json:
        return self.call.parsed_arguments()

    @property
    def path(self) -> str:
        return self._text(path_argument(self.tool))

    @property
    def content(self) -> str:
        """What it writes. A command holds its text somewhere in itself."""
        if self.kind != "shell":
            return self._text(content_argument(self.tool))
        command = self.arguments.get(command_argument(self.tool) or "")
        return shlex.join(map(str, command)) if isinstance(command, list) else self._text(command_argument(self.tool))

    @cached_property
    def command(self) -> Command:
        return read_command(self.content) if self.kind == "shell" else Command(only_looks=False)

    @property
    def replacements(self) -> list[tuple[str, str]]:
        """Each text that an edit looks for, with what it puts there."""
        listed = self.arguments.get("edits")
        pairs = []
        for edit in listed if isinstance(listed, list) else [self.arguments]:
            texts = {word: text for key, text in as_schema(edit).items() for word in name_words(key)}
            if isinstance(old := texts.get("old"), str) and isinstance(new := texts.get("new"), str):
                pairs.append((old, new))
        return pairs

    @property
    def changed_files(self) -> list[str]:
        """If it changes anything."""
        if self.kind in ("write", "edit", "other") and self.path:
            return [self.path]
        return self.command.changed + _PATCHED.findall(self.call.arguments)

    @property
    def overwritten_files(self) -> list[str]:
        if self.kind == "write" and self.path and not self.arguments.get("append"):
            return [self.path]
        return self.command.overwritten

    @property
    def read_file(self) -> str:
        match self.command.programs:
            case [["cat", file] | ["sed", "-n", _, file] | ["head" | "tail", *_, file]] if self.command.only_looks:
                return file
        return self.path if self.kind == "read" else ""

    @property
    def asks_for_all(self) -> bool:
        """Of the file that it reads."""
        return len(self.arguments) == 1 if self.kind == "read" else self.content.startswith("cat")

    def repeats(self, other: "Action") -> bool:
        return self.call.name == other.call.name and self.arguments == other.arguments

    def _text(self, argument: str | None) -> str:
        value = self.arguments.get(argument or "")
        return value if isinstance(value, str) else ""

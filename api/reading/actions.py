"""What one call does, read off its tool's schema and its arguments."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json, Tool, ToolCall
from tandem.api.reading.shell.line import Line
from tandem.api.reading.shell.reader import read_line
from tandem.api.reading.tools import Kind, content_argument, kind_of, name_words, path_argument

OWN_CALL = "call_job"  # how the id begins of a call that Tandem has written for a job

_COMMAND_WORDS = {"command", "commands", "commandline", "cmd", "script", "chars"}  # Codex types `chars` into a shell
_PATH_KEY = re.compile(
    r"(?i)(?:path|file|file_?name)s?$|^(?:destination|dst|dest|target|directory|dir|folder|glob)$|^(?:dest|dst|target)_?dir"
)
_SOURCE_KEYS = ("source", "src")
_PATCHED = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.{1,300})$", re.MULTILINE)
_DIFFED = re.compile(r"^(?:--- a|\+\+\+ b)/(.{1,300})$", re.MULTILINE)
_EDITORS_COMMANDS: dict[str, Kind] = {"view": "read", "create": "write"}
_MAX_CHARS_ON_THE_LOOP = 4_000
_MAX_VALUES = 256
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,200}")
ACCOUNT_NUMBER = r"[A-Z]{2}\d\d[A-Z0-9]{10,30}"  # an IBAN
_MADE_BY_THE_CALLER = {"new", "request", "idempotency", "correlation", "trace"}

_lines: WeakKeyDictionary[ToolCall, Line] = WeakKeyDictionary()  # each is read once, and kept as long as its request


def is_named_as_an_id(name: str) -> bool:
    words = name_words(name)
    return bool(words & {"id", "ids"}) and not words & _MADE_BY_THE_CALLER


def references(
    value: object, is_a_key: Callable[[str], bool] = is_named_as_an_id, key: str = "", depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Ids and addresses, which can only come from somewhere else. An id in a list of objects may be made with them."""
    if isinstance(value, dict) and depth < 4:
        for inner, item in value.items():
            if depth == 0 or inner != "id":
                yield from references(item, is_a_key, inner, depth + 1)
    elif isinstance(value, list) and depth < 4:
        for item in value[:_MAX_VALUES]:
            yield from references(item, is_a_key, key, depth + 1)
    elif type(value) in (str, int) and (_ADDRESS.fullmatch(str(value)) or is_a_key(key)):
        yield key, str(value)


def is_long(calls: Iterable[ToolCall]) -> bool:
    """Then they are read in a thread, so that other chats go on."""
    return sum(len(call.arguments) for call in calls) > _MAX_CHARS_ON_THE_LOOP


def values_in(arguments: Json) -> Iterator[tuple[str, object]]:
    """Each single value at any depth, with the key that it stands under."""
    waiting: list[tuple[str, object]] = list(arguments.items())
    for key, value in waiting:
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list):
            waiting += [(key, item) for item in value]
        else:
            yield key, value


@dataclass(frozen=True, eq=False)
class Action:
    """A call that is proposed, or one that has been made."""

    call: ToolCall
    tool: Tool

    @cached_property
    def kind(self) -> Kind:
        kind = kind_of(self.tool)
        return _EDITORS_COMMANDS.get(self._text("command"), kind) if kind != "shell" and self._text("path") else kind

    @cached_property
    def arguments(self) -> Json:
        return self.call.parsed_arguments()

    @cached_property
    def path(self) -> str:
        return self._text(path_argument(self.tool))

    @property
    def content(self) -> str:
        """What it writes. A command holds its text somewhere in itself."""
        return self._script if self.kind == "shell" else self._text(content_argument(self.tool))

    @cached_property
    def _script(self) -> str:
        """A list may be the words of one command, or several commands."""
        more, scripts = self.arguments.get("args"), []
        words = list(map(str, more)) if isinstance(more, list) else []
        for key, value in self.arguments.items():
            if name_words(key) & _COMMAND_WORDS and isinstance(value, str | list):
                items = [value] if isinstance(value, str) else list(map(str, value))
                are_commands = isinstance(value, str) or key.endswith("s") or " " in "".join(items[:1])
                scripts.append(("\n".join(items) if are_commands else shlex.join(items)) + " " * bool(words))
            elif key == "code" and isinstance(value, str):
                scripts.append(shlex.join(["python", "-c", value]))
        return "\n".join(scripts) + shlex.join(words) if scripts else ""

    @cached_property
    def line(self) -> Line:
        """Any tool's, since one that is not known as a shell may run a command too."""
        if self.kind not in ("shell", "other"):
            return Line()
        return _lines.get(self.call) or _lines.setdefault(self.call, read_line(self._script))

    @property
    def folder(self) -> str:
        """In which its line starts."""
        return self._text("workdir") or self._text("cwd")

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

    @cached_property
    def patched(self) -> dict[str, str]:
        """By path, what its patch does: `Add File`, `Update File`, `Delete File` or `Move to`."""
        if self.kind == "write" or (self.kind == "shell" and "apply_patch" not in self.line.places_by_name):
            return {}
        text = "\n".join(value for _, value in values_in(self.arguments) if isinstance(value, str))
        diffed = _DIFFED.findall(text) if self.kind == "other" else []
        return dict.fromkeys(diffed, "Update File") | {path: verb for verb, path in _PATCHED.findall(text)}

    @cached_property
    def paths(self) -> list[str]:
        """That its arguments name as such. A source is changed only by a move."""
        keys = _SOURCE_KEYS if name_words(self.call.name) & {"move", "mv", "rename"} else ()
        named = ((key, value) for key, value in values_in(self.arguments) if value and isinstance(value, str))
        return [value for key, value in named if _PATH_KEY.search(key) or key in keys] if self.kind != "shell" else []

    @cached_property
    def changed_files(self) -> list[str]:
        """If it changes anything."""
        by_its_line = (posixpath.join(self.folder, file) for file in self.line.changed)
        return [*by_its_line, *self.patched, *(self.paths if self.kind != "read" else ())]

    @property
    def overwritten_files(self) -> list[str]:
        if self.kind == "write" and self.path and not self.arguments.get("append"):
            return [self.path]
        return self.line.overwritten

    @cached_property
    def read_file(self) -> str:
        match self.line.commands:
            case [("cat", file) | ("cat", "--", file) | ("sed", "-n", _, file) | ("head" | "tail", *_, file)]:
                return file if self.line.effect == "looks" else ""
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


def names_a_new_row(action: Action, key: str) -> bool:
    """As `create_note` does by `id` or `note_id`, where the caller may choose it."""
    words = name_words(action.call.name)
    return bool(words & {"create", "new", "insert", "upsert", "put"}) and name_words(key) <= words | {"id"}

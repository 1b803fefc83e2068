"""Reads a Markdown file with YAML frontmatter, as people really save it. Shared by skills, packages and workers."""

import json
import logging
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

MAX_FILE_BYTES = 2**20
MAX_FRONTMATTER_CHARS = 2**16
MAX_DEPTH = 16

_FRONTMATTER = re.compile(r"\A\s*---+[^\S\n]*\n(.*?)^(?:---+|\.\.\.)[^\S\n]*$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"""^["']?([A-Za-z_][\w .-]*?)["']?[^\S\n]*:(?!//)""", re.MULTILINE)


# Its one warning, of replaced characters, could come only for an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class FileError(ValueError):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(f"line {line}: {cause}")
        self.cause, self.line = cause, line


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Dates stay text, as JSON would have them."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)


@dataclass(frozen=True, slots=True)
class Markdown:
    fields: dict[str, Any]
    body: str
    written: dict[str, str] = field(default_factory=dict)  # each key's value as it stands in the file
    lines: dict[str, int] = field(default_factory=dict)
    broken: dict[str, FileError] = field(default_factory=dict)  # keys whose value could not be read

    def text(self, key: str) -> str:
        """A value that is meant as words, even where YAML takes it for a number, a list or a mapping."""
        value = self.fields.get(key)
        if not isinstance(value, str):
            value = "" if key in self.fields and value is None else self.written.get(key, "")
        return " ".join(value.split())


def read_text(path: Path) -> str:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError("it is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise FileError(f"it has {status.st_size} bytes, and the limit is {MAX_FILE_BYTES}")
        return decode(path.read_bytes())
    except OSError as error:
        raise FileError(f"it cannot be read: {error.strerror}") from None


def decode(data: bytes) -> str:
    """Any common encoding and line ending, to text with `\\n`."""
    from bs4 import UnicodeDammit  # a tenth of a second, which most processes need not pay

    # After a byte-order mark, the first that fits is taken. Latin-1 fits all, so none is guessed.
    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse(text: str) -> Markdown:
    found = _FRONTMATTER.match(text)
    if not found:
        if text.lstrip().startswith("---"):
            raise FileError("the frontmatter has no closing `---` line")
        raise FileError("there is no frontmatter; begin the file with `---`, `description: ...` and `---`")
    source, first_line = found[1], text.count("\n", 0, found.start(1)) + 1
    if len(source) > MAX_FRONTMATTER_CHARS:
        raise FileError(f"the frontmatter is over {MAX_FRONTMATTER_CHARS} characters", first_line)
    document = Markdown({}, text[found.end() :].strip("\n").rstrip())
    keys = list(_KEY.finditer(source))
    blocks: dict[str, str] = {}
    line, counted = first_line, 0
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(source)], strict=False):
        line, counted = line + source.count("\n", counted, key.start()), key.start()
        blocks[key[1]] = source[key.end() : end]
        document.written[key[1]], document.lines[key[1]] = blocks[key[1]].strip(), line
    try:
        fields = load_yaml(source)
        if not isinstance(fields, dict | None):
            raise ValueError("it is not a list of `key: value` lines")
        document.fields.update({str(key): value for key, value in (fields or {}).items()})
    except (yaml.YAMLError, ValueError) as error:
        if not keys:
            raise FileError(f"the frontmatter cannot be read: {_problem(error)}", first_line) from None
        for name, block in blocks.items():
            _rescue(document, name, block)
    return document


def _rescue(document: Markdown, key: str, block: str) -> None:
    """Reads one key alone, so that a fault in another does not cost it."""
    try:
        document.fields[key] = load_yaml(f"key: {block}".replace("\t", "  "))["key"]
    except (yaml.YAMLError, ValueError) as error:
        opening = block.partition("\n")[0].strip()
        if opening and opening[0] not in "[{&":  # words with a colon or a stray quote in them
            words = re.sub(r"\A[|>][+-]?\s", "", block.strip())
            document.fields[key] = words[1:-1] if words[0] == words[-1] and words[0] in "\"'" else words
        else:
            document.broken[key] = FileError(f"`{key}` cannot be read: {_problem(error)}", document.lines[key])


def load_yaml(source: str) -> Any:
    # Checked on the event stream first: nesting overflows libyaml's stack, and aliases can expand without bound.
    depth = 0
    for event in yaml.parse(source, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            raise ValueError("YAML aliases are not supported")
        if getattr(event, "tag", None):
            raise ValueError("YAML tags are not supported")
    try:
        return yaml.load(source, _Loader)
    except OverflowError:
        raise ValueError("a number in it is too large") from None


def _problem(error: Exception) -> str:
    return str(getattr(error, "problem", None) or error).splitlines()[0]

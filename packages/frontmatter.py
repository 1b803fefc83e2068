"""Reads a Markdown file with YAML frontmatter, as people really save it."""

import json
import logging
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tandem.packages.users_yaml import load_yaml

MAX_FILE_BYTES = 2**20
MAX_FRONTMATTER_CHARS = 2**16

log = logging.getLogger(__name__)

_COMMENTS = r"(?:\s*+<!--(?>.*?-->))*+"  # such as a licence, or a linter's switch
_NOT_TEXT = {
    "a ZIP archive, such as a Word or Pages document": b"PK\x03\x04",
    "an old Word document": b"\xd0\xcf\x11\xe0",
    "in RTF": b"{\\rtf",
    "a PDF": b"%PDF-",
}
_CASELESS_KEYS = ("name", "description", "when_to_use")
_TEXT_KEYS = ("reason",)  # of a rule
_OPENING = re.compile(rf"\A{_COMMENTS}\s*---+[^\S\n]*\n(.*?)(?:^---|\Z)", re.DOTALL | re.MULTILINE)
# Prose may begin a line with "Note:", but hardly with a word in lower case and a colon.
_LIKELY_KEY = re.compile(r"""^["']?(?:[a-z_][\w.-]*|(?i:name|title|description))["']? *:(?!//)""", re.MULTILINE)
_FRONTMATTER = re.compile(rf"\A{_COMMENTS}\s*---+[^\S\n]*\n(.*?)^(?:---+|\.\.\.)[^\S\n]*$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"""^["']?([A-Za-z_][\w .-]*?)["']?[^\S\n]*:(?!//)""", re.MULTILINE)
_MANUAL = re.compile(r"""^[ \t"']*disable[-_]model[-_]invocation["' ]*[:=]([^#\n]*)""", re.MULTILINE | re.IGNORECASE)
# YAML takes "Post to the #releases channel" to end in a comment. A real comment has a space after its sign.
_HASH_IN_WORDS = re.compile(r"""[^"'|>\[{#\n][^#]* #\w""")


# Its one warning, of replaced characters, could come only for an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class FileError(ValueError):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(f"line {line}: {cause}")
        self.cause = cause
        self.line = line


@dataclass(frozen=True, slots=True)
class Markdown:
    fields: dict[str, Any]
    body: str
    written: dict[str, str] = field(default_factory=dict)  # each value as it stands in the file
    lines: dict[str, int] = field(default_factory=dict)
    broken: dict[str, FileError] = field(default_factory=dict)  # keys with an unreadable value
    source: str = ""  # the whole frontmatter
    first_line: int = 1
    raw: dict[str, str] = field(default_factory=dict)  # as `written`, with its indentation

    @property
    def is_manual_skill(self) -> bool:
        """A value that cannot be understood counts as true: its author meant to restrict something."""
        return any(value.strip(" \"'").lower() not in ("false", "no") for value in _MANUAL.findall(self.source))

    def as_typed(self, key: str) -> Any:
        """With every single value as text, for what is handed to another program: `true` and `no` too."""
        if not isinstance(self.fields[key], dict | list) or key not in self.raw:
            return self.fields[key]
        return load_yaml(f"key: {self.raw[key]}".replace("\t", "  "), "null")["key"]

    def text(self, key: str) -> str:
        """A value meant as words, even where YAML takes it for a number, a list or a mapping."""
        value = self.fields.get(key)
        if value is None and key in self.fields:
            return ""
        if not isinstance(value, str) or _HASH_IN_WORDS.match(self.written.get(key, "")):
            value = self.written.get(key, "")
        return " ".join(value.split())


def read_text(path: Path, *, warns: bool = True) -> str:
    """It `warns` in the log if the encoding is in doubt."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError("it is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise FileError(f"it has {status.st_size} bytes, and the limit is {MAX_FILE_BYTES}")
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"it cannot be read: {error.strerror}") from None
    kind = next((kind for kind, opening in _NOT_TEXT.items() if data.startswith(opening)), "")
    text, warning = decode(data), encoding_warning(data)
    if kind or (warning and "\0" in text):
        raise FileError(f"it is {kind or 'no text'}; save it as plain text")
    if warns and warning:
        log.warning("%s, %s", path, warning)
    return text


def encoding_warning(data: bytes) -> str:
    """Empty for Unicode. Other bytes are read as Windows-1252, which garbles any other code page."""
    try:
        data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return f"line {line}: it is not UTF-8, and was read as Windows-1252; save it as UTF-8"
    return ""


def decode(data: bytes) -> str:
    """Any common encoding and line ending, to text with `\\n`."""
    from bs4 import UnicodeDammit  # a tenth of a second, which most processes need not pay

    # After a byte-order mark, the first that fits is taken. Latin-1 fits all, so none is guessed.
    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_if_any(text: str) -> Markdown:
    """For a file that may do without frontmatter, and may as well begin with a horizontal rule."""
    block = _OPENING.match(text)
    if block and (not block[1].strip() or _LIKELY_KEY.search(block[1])):
        return parse(text)
    return Markdown({}, text.strip())


def _key(written: object) -> str:
    return str(written).lower() if str(written).lower() in _CASELESS_KEYS else str(written)


def parse(text: str) -> Markdown:
    found = _FRONTMATTER.match(text)
    if not found:
        if text.lstrip().startswith("---"):
            raise FileError("the frontmatter has no closing `---` line")
        raise FileError("there is no frontmatter; begin the file with `---`, `description: ...` and `---`")
    source = found[1]
    first_line = text.count("\n", 0, found.start(1)) + 1
    if len(source) > MAX_FRONTMATTER_CHARS:
        raise FileError(f"the frontmatter is over {MAX_FRONTMATTER_CHARS} characters", first_line)

    document = Markdown(fields={}, body=text[found.end() :].strip("\n").rstrip(), source=source, first_line=first_line)
    raw_values = document.raw
    for key, raw_value, line in _split_at_keys(source, first_line):
        if key in raw_values:
            document.broken[key] = FileError(f"`{key}` is there twice, and one of its values would be lost", line)
        raw_values[key] = raw_value
        document.written[key] = raw_value.strip()
        document.lines[key] = line
    try:
        document.fields.update(_load_fields(source))
    except ValueError as error:
        if not raw_values:
            cause = f"the frontmatter cannot be read: {_problem(error)}"
            raise FileError(cause, first_line) from None
        for key, raw_value in raw_values.items():
            _rescue(document, key, raw_value)
    return document


def _split_at_keys(source: str, first_line: int) -> Iterator[tuple[str, str, int]]:
    """Each top-level key, with the text up to the next one and the number of its line."""
    keys = list(_KEY.finditer(source))
    ends = [key.start() for key in keys[1:]] + [len(source)]
    line = first_line
    counted_to = 0
    for key, end in zip(keys, ends, strict=False):
        line += source.count("\n", counted_to, key.start())
        counted_to = key.start()
        yield _key(key[1]), source[key.end() : end], line


def _load_fields(source: str) -> dict[str, Any]:
    fields = load_yaml(source, text_keys=_TEXT_KEYS)
    if fields is None:
        return {}
    if not isinstance(fields, dict):
        raise ValueError("it is not a list of `key: value` lines")
    return {_key(key): value for key, value in fields.items()}


def _rescue(document: Markdown, key: str, raw_value: str) -> None:
    """Reads one key alone, so that a fault in another does not cost it."""
    try:
        document.fields[key] = load_yaml(f"key: {raw_value}".replace("\t", "  "), text_keys=_TEXT_KEYS)["key"]
    except ValueError as error:
        opening = raw_value.partition("\n")[0].strip()
        if opening and opening[0] not in "[{&":  # words with a colon or a stray quote in them
            document.fields[key] = _as_words(raw_value)
        else:
            cause = f"`{key}` cannot be read: {_problem(error)}"
            document.broken[key] = FileError(cause, document.lines[key])


def _as_words(raw_value: str) -> str:
    words = re.sub(r"\A[|>][+-]?\s", "", raw_value.strip())
    if words[0] == words[-1] and words[0] in "\"'":
        return words[1:-1]
    return words


def _problem(error: ValueError) -> str:
    """Without its line, which counts from the frontmatter's start or from the key's."""
    return re.sub(r"^line \d+(?:: | (?=gives|has))", lambda found: "" if ":" in found[0] else "it ", str(error))

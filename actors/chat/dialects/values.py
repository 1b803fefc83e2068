"""Reads JSON and its relatives, and writes what it reads as JSON while the text is still arriving."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tandem.actors.chat.dialects.reader import MalformedError, Parser, Reader, Write, pattern

MAX_DEPTH = 64

COMMA = pattern(r"\s*,")
OPEN_BRACE = pattern(r"\s*\{")
CLOSE_BRACE = pattern(r"\s*\}")
OPEN_BRACKET = pattern(r"\s*\[")
CLOSE_BRACKET = pattern(r"\s*\]")
_COLON = pattern(r"\s*:")
_QUOTE = pattern('"')
_WORD_END = pattern(r"(?=[\s,\]})])")
_CODE_POINT = pattern(r"u([0-9a-fA-F]{4})")
_LOW_SURROGATE = pattern(r"\\u([dD][c-fC-F][0-9a-fA-F]{2})")
_CHARACTER = pattern(".")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "\\": "\\", "/": "/"}
_WRITTEN_AS_LETTERS = ("\n", "\t", "\r", "\b", "\f")
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}


def to_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return text.encode(errors="replace").decode()  # a model can write half a surrogate pair


def from_json(text: str) -> Any:
    """Raises MalformedError. Templates print Python's constants, and models learn them."""
    try:
        value = json.loads(_CONSTANTS.get(text.strip(), text), strict=False)
        to_json(value)
    except (ValueError, RecursionError):
        raise MalformedError from None
    return value


def within_string(write: Write) -> Write:
    return lambda text: write(to_json(text)[1:-1])


def read_quoted(reader: Reader, quote: str, write: Write) -> Parser[None]:
    """The rest of a string whose opening quote has been read. Real line breaks are let in."""
    has_unknown = has_letter = False
    while (marker := (yield from reader.until_marker([quote, "\\"], write))) != quote:
        if marker is None:
            raise MalformedError
        text = yield from _read_escape(reader, quote)
        has_unknown |= len(text) > 1
        has_letter |= text in _WRITTEN_AS_LETTERS
        if has_unknown and has_letter:  # the `\n` of `C:\Users\nina` is no line break
            raise MalformedError
        write(text)


def _read_escape(reader: Reader, quote: str) -> Parser[str]:
    if found := (yield from reader.take(_CODE_POINT)):
        code = int(found[1], 16)
        if 0xD800 <= code < 0xDC00 and (low := (yield from reader.take(_LOW_SURROGATE))):
            return bytes.fromhex(found[1] + low[1]).decode("utf-16-be")
        return chr(code)
    character = (yield from reader.expect(_CHARACTER))[0]
    if character == quote:
        return character
    return _ESCAPES.get(character, "\\" + character)  # as in the regular expression `a\.b`


@dataclass(frozen=True, slots=True)
class Syntax:
    """What sets one of JSON's relatives apart."""

    read_string: Callable[[Reader, Write], Parser[bool]]  # False: there is no string here
    read_key: Callable[[Reader], Parser[str]]  # with the colon after it

    def read_value(self, reader: Reader, write: Write, depth: int = 0) -> Parser[None]:
        if depth > MAX_DEPTH:
            raise MalformedError
        yield from reader.skip_space()
        if (yield from reader.peek(OPEN_BRACE)):
            yield from self.read_object(reader, write, depth)
        elif (yield from reader.take(OPEN_BRACKET)):
            yield from self._read_items(reader, write, depth)
        elif not (yield from self.read_string(reader, write)):
            word: list[str] = []
            yield from reader.until(_WORD_END, word.append)
            write(to_json(from_json("".join(word))))

    def read_object(self, reader: Reader, write: Write, depth: int = 0) -> Parser[None]:
        yield from reader.expect(OPEN_BRACE)
        write("{")
        separator = ""
        while not (yield from reader.take(CLOSE_BRACE)):
            if separator:
                yield from reader.expect(COMMA)
                if (yield from reader.take(CLOSE_BRACE)):
                    break
            key = yield from self.read_key(reader)
            write(f"{separator}{to_json(key)}: ")
            yield from self.read_value(reader, write, depth + 1)
            separator = ", "
        write("}")

    def read_whole(self, reader: Reader) -> Parser[Any]:
        pieces: list[str] = []
        yield from self.read_value(reader, pieces.append)
        return from_json("".join(pieces))

    def _read_items(self, reader: Reader, write: Write, depth: int) -> Parser[None]:
        write("[")
        is_first = True
        while not (yield from reader.take(CLOSE_BRACKET)):
            if not is_first:
                yield from reader.expect(COMMA)
                if (yield from reader.take(CLOSE_BRACKET)):
                    break
                write(", ")
            yield from self.read_value(reader, write, depth + 1)
            is_first = False
        write("]")


def _read_json_string(reader: Reader, write: Write) -> Parser[bool]:
    if not (yield from reader.take(_QUOTE)):
        return False
    write('"')
    yield from read_quoted(reader, '"', within_string(write))
    write('"')
    return True


def read_string_key(reader: Reader, read_string: Callable[[Reader, Write], Parser[bool]]) -> Parser[str]:
    pieces: list[str] = []
    yield from reader.skip_space()
    if not (yield from read_string(reader, pieces.append)):
        raise MalformedError
    yield from reader.expect(_COLON)
    return str(from_json("".join(pieces)))


JSON = Syntax(_read_json_string, lambda reader: read_string_key(reader, _read_json_string))

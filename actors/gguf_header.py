"""A GGUF file's header. The gguf package's reader takes many seconds, and transformers' does not know MXFP4."""

import contextlib
import struct
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tandem.actors.errors import StartupError, first_line

MAX_LISTED = 1_024  # a longer list is passed over, and reads as empty

_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_TEXT, _LIST = 8, 9
_MAX_TEXT_BYTES = 64 * 2**20
_MAX_ITEMS = 4_000_000
_MAX_DIMENSIONS = 4
_VOCABULARY = "tokenizer.ggml.tokens"
_LENGTH = struct.Struct("<Q")


@dataclass(frozen=True, slots=True)
class TensorEntry:
    name: str
    shape: tuple[int, ...]  # as numpy has it
    ggml_type: int
    offset: int  # from the start of the data


@dataclass(frozen=True, slots=True)
class Header:
    keys: dict[str, Any]
    tensors: list[TensorEntry]
    data_start: int


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Cursor:
    def __init__(self, file: Readable) -> None:
        self._read = file.read
        if self._read(4) != b"GGUF":
            raise ValueError("it does not begin as one")
        if (version := self.number("I")) not in (2, 3):
            raise ValueError(f"it is of version {version}")
        self.tensor_count, self.key_count = self.count(_MAX_ITEMS), self.count(_MAX_ITEMS)

    def number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._read(struct.calcsize(code)))[0]

    def count(self, most: int) -> int:
        count: int = _LENGTH.unpack(self._read(8))[0]
        if count > most:
            raise ValueError(f"it states a length of {count}")
        return count

    def text(self) -> str:
        length = self.count(_MAX_TEXT_BYTES)
        if len(content := self._read(length)) < length:
            raise ValueError("it is cut short")
        return content.decode(errors="replace")

    def value(self, kind: int, *, whole: bool) -> Any:
        if kind == _TEXT:
            return self.text()
        if kind != _LIST:
            return self.number(_NUMBERS[kind])
        inner, count = self.number("I"), self.count(_MAX_ITEMS)
        if inner in _NUMBERS:
            numbers = struct.Struct(f"<{count}{_NUMBERS[inner]}")
            items = list(numbers.unpack(self._read(numbers.size)))
        else:
            items = [self.value(inner, whole=whole) for _ in range(count)]
        return items if whole or count <= MAX_LISTED else []

    def keys(self, *, whole: bool = False, until: Collection[str] = ()) -> dict[str, Any]:
        keys = {}
        for _ in range(self.key_count):
            if (key := self.text()) in until:
                break
            keys[key] = self.value(self.number("I"), whole=whole)
        return keys

    def tensor(self) -> TensorEntry:
        name = self.text()
        if (dimensions := self.number("I")) > _MAX_DIMENSIONS:
            raise ValueError(f"a tensor has {dimensions} dimensions")
        shape = [self.number("Q") for _ in range(dimensions)]
        return TensorEntry(name, tuple(reversed(shape)), self.number("I"), self.number("Q"))


@contextlib.contextmanager
def naming_damage(name: object) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise StartupError(f"{name} may not be read by this user; change its permissions, or copy it.") from None
    except (OSError, ValueError, LookupError, TypeError, ZeroDivisionError, struct.error, RecursionError) as error:
        raise StartupError(f"{name} is damaged, or no GGUF file that Tandem can read ({first_line(error)}).") from None


def read_keys(path: Path) -> dict[str, Any]:
    with naming_damage(path), path.open("rb") as file:
        return _Cursor(file).keys()


def read_opening_keys(file: Readable) -> dict[str, Any]:
    """Those before the vocabulary, which describe the architecture. That takes a few kilobytes of a file."""
    return _Cursor(file).keys(until=[_VOCABULARY])


def read_header(path: Path) -> Header:
    with naming_damage(path), path.open("rb") as file:
        cursor = _Cursor(file)
        keys = cursor.keys(whole=True)
        tensors = [cursor.tensor() for _ in range(cursor.tensor_count)]
        alignment = keys.get("general.alignment", 32)
        return Header(keys, tensors, -(-file.tell() // alignment) * alignment)

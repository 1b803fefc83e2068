"""A GGUF file's keys, for processes without torch. The gguf package's reader takes many seconds over a vocabulary."""

import mmap
import struct
from pathlib import Path
from typing import Any

from tandem.actors.errors import StartupError, first_line

MAX_LISTED = 1_024  # a longer list is passed over, and reads as empty

_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_TEXT, _LIST = 8, 9
_MAX_TEXT_BYTES = 64 * 2**20
_MAX_ITEMS = 4_000_000


class _Cursor:
    def __init__(self, content: mmap.mmap) -> None:
        self._content = content

    def number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self._content.read(struct.calcsize(code)))[0]

    def count(self, most: int) -> int:
        count: int = self.number("Q")
        if count > most:
            raise ValueError(f"it states a length of {count}")
        return count

    def value(self, kind: int) -> Any:
        if kind == _TEXT:
            return self._content.read(self.count(_MAX_TEXT_BYTES)).decode(errors="replace")
        if kind != _LIST:
            return self.number(_NUMBERS[kind])
        inner, count = self.number("I"), self.count(_MAX_ITEMS)
        if count > MAX_LISTED and inner in _NUMBERS:
            self._content.seek(count * struct.calcsize(_NUMBERS[inner]), 1)
            return []
        items = [self.value(inner) for _ in range(count)]
        return items if count <= MAX_LISTED else []


def read_keys(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            cursor = _Cursor(content)
            if content.read(4) != b"GGUF" or cursor.number("I") not in (2, 3):
                raise ValueError("it does not begin as one")
            cursor.number("Q")  # of tensors
            return {cursor.value(_TEXT): cursor.value(cursor.number("I")) for _ in range(cursor.count(_MAX_ITEMS))}
    except (OSError, ValueError, KeyError, struct.error, RecursionError) as error:
        raise StartupError(f"{path} is damaged, or no GGUF file that Tandem can read ({first_line(error)}).") from None

"""The ways in which the kit ends, and the limits on what it prints."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

PASSED = 0
FAILED = 1
SCRATCH = Path(".tandem-scratch")


class CannotRunError(Exception):
    """Its message is the one line that mends it."""

    exit_code = 2


class CallFailedError(Exception):
    exit_code = 3

    def __init__(self, cause: str, kind: str = "") -> None:
        super().__init__(
            f"The call to Tandem failed on this machine ({cause}); your code is not the cause. Go on without it."
        )
        self.cause = cause
        self.kind = kind


def short(value: Any, most: int = 200) -> str:
    """One printable line."""
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, default=str)
    words = value[: most * 4].split()
    line = "".join(char for char in " ".join(words) if char.isprintable())
    if len(line) <= most:
        return line
    return line[: most - 1] + "…"


def decode_text(data: bytes) -> str:
    """UTF-8, or the UTF-16 that a Windows shell's redirection writes."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    return data.decode("utf-8-sig", "replace")

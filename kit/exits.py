"""The ways in which the kit ends, and the limits on what it prints."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

PASSED, FAILED = 0, 1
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
        self.cause, self.kind = cause, kind


def short(value: Any, most: int = 200) -> str:
    """One printable line."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    line = "".join(char for char in " ".join(text[: most * 4].split()) if char.isprintable())
    return line if len(line) <= most else line[: most - 1] + "…"

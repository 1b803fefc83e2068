"""Reads JSON as models really write it, where that has one meaning. Nothing is ever completed by a guess."""

import contextlib
import json
import re
from typing import Any

from tandem.actors.chat.dialects.lfm import PYTHON
from tandem.actors.chat.dialects.reader import MalformedError, Reader, pattern
from tandem.actors.chat.dialects.values import to_json

_MAX_LOOSE_CHARS = 200_000  # the loose reader is written in Python
_STRAY_ENDING = pattern(r"[\s,;}]*\Z")


def read_loosely(text: str) -> tuple[Any, bool]:
    """The value, or None; and whether it was proper JSON.

    It takes single quotes, Python's constants, real line breaks, unknown escapes, trailing commas and a brace too many.
    """
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(text)
        to_json(value)
        return value, True
    if len(text) > _MAX_LOOSE_CHARS or _mixes_escapes(text):
        return None, False
    reader = Reader()
    reader.feed(text)
    reader.ended = True
    try:
        value = _result_of(PYTHON.read_whole(reader))
        _result_of(reader.expect(_STRAY_ENDING))
    except MalformedError:
        return None, False
    return value, False


def _mixes_escapes(text: str) -> bool:
    """Beside an escape that JSON lacks, a `\\n` or a `\\t` may be a path's or a formula's, and not JSON's."""
    escaped = set(re.findall(r"\\(u[0-9a-fA-F]{4}|.)", text))
    unknown = {escape for escape in escaped if len(escape) == 1} - set("\"'\\/bfnrt")
    return bool(unknown) and bool(escaped & set("bfnrt"))


def _result_of(parser: Any) -> Any:
    """On a text that has ended, a parser never waits."""
    try:
        next(parser)
    except StopIteration as end:
        return end.value
    raise MalformedError

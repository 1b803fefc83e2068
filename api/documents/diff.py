"""What changed between two versions of a document, in a form that people can read."""

import difflib
import json
from collections.abc import Iterator
from typing import Any

_ABSENT: Any = object()


def _lines(value: Any) -> list[str]:
    if value is _ABSENT:
        return []
    if isinstance(value, str):
        return value.split("\n")
    return json.dumps(value, indent=2, ensure_ascii=False).split("\n")


def text_diff(path: str, old: Any, new: Any) -> str:
    return "\n".join(difflib.unified_diff(_lines(old), _lines(new), path, path, lineterm="", n=2))


def _changes(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(f"{path}.{key}", old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif old != new:
        yield text_diff(path, old, new)


def diff(name: str, old: Any, new: Any) -> str:
    """A unified diff for each value that differs, so a text is compared by line, not as JSON."""
    return "\n".join(filter(None, _changes(name, old, new)))

"""What is wrong with something that a person typed, in words for that person."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

_PATTERNS = {
    r"\S": "it must not be empty",
    r"^\w[\w.-]*$": "a name has only letters, digits, dots, dashes and underscores, and begins with no dot or dash",
    r"^(inline|skill:\w[\w.-]*)$": "write inline, or skill:NAME",
    r"^(pass|stale|skip|role:\w[\w.-]*)$": "write pass, stale, skip or role:NAME",
    r"^[0-9a-f]{64}$": "a SHA-256 is 64 hexadecimal digits, in lower case",
}


def plain_reason(problem: Mapping[str, Any]) -> str:
    """Of one of pydantic's errors."""
    context = problem.get("ctx", {})
    if problem["type"] == "string_too_short" and context["min_length"] == 1:
        return _PATTERNS[r"\S"]
    return _PATTERNS.get(context.get("pattern")) or str(problem["msg"]).removeprefix("Value error, ")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key `{key[:80]}` is there twice, and one of its values would be lost")
    return members


def refuse_bad_json(text: str | bytes) -> None:
    """Raises ValueError, with the line or the key."""
    try:
        json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: {error.msg.lower()}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None

"""Checks a call's arguments against its tool's whole schema, at a bounded cost and with nothing fetched."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import regex
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry

from tandem.actors.chat.request import Json, Tool

_MAX_KEYWORDS_CHECKED = 5_000
_MAX_UNIQUE_ITEMS = 200  # objects are compared pair by pair
_PATTERN_S = 0.02
_MAX_MESSAGE_CHARS = 300


class _TooCostlyError(Exception):
    pass


def _pattern(_: Any, pattern: str, instance: Any, __: Json) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not regex.search(pattern, instance, timeout=_PATTERN_S):
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


def _bounded_validator() -> Any:
    checked = count()

    def bounded(keyword: str, check: Any) -> Any:
        def run(validator: Any, value: Any, instance: Any, schema: Json) -> Any:
            too_long = keyword == "uniqueItems" and isinstance(instance, list) and len(instance) > _MAX_UNIQUE_ITEMS
            # `patternProperties` is matched by a library that takes no time limit.
            if next(checked) > _MAX_KEYWORDS_CHECKED or too_long or "patternProperties" in schema:
                raise _TooCostlyError
            return check(validator, value, instance, schema)

        return run

    checks = dict(Draft202012Validator.VALIDATORS) | {"pattern": _pattern}
    return validators.create({}, {keyword: bounded(keyword, check) for keyword, check in checks.items()})


def _without_dialect(schema: Any) -> Any:
    """`$schema` would have jsonschema switch to a validator of its own, which has no bounds."""
    if isinstance(schema, dict):
        return {key: _without_dialect(value) for key, value in schema.items() if key != "$schema"}
    if isinstance(schema, list):
        return [_without_dialect(item) for item in schema]
    return schema


def fault_in(arguments: Json, tool: Tool) -> str | None:
    """None also where the schema cannot be checked: then the client is the judge."""
    try:
        validator = _bounded_validator()(_without_dialect(tool.parameters), registry=Registry())
        error = best_match(validator.iter_errors(arguments))
    except Exception:  # a schema that is itself wrong fails in as many ways as it has keywords
        return None
    if error is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    return f"{place}: {error.message[-_MAX_MESSAGE_CHARS:]}".removeprefix(": ")

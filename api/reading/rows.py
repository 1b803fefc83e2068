"""The rows of a result, in JSON or YAML, and whether their list was cut short."""

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice

from tandem.actors.chat.request import Json
from tandem.api.reading.actions import is_named_as_an_id
from tandem.api.reading.arguments import role_of
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.quantities import durations_in, moment_in
from tandem.api.reading.results import Step
from tandem.packages.users_yaml import load_yaml

MAX_ROWS = 500  # of one result

_MAX_YAML_CHARS = 50_000
_LIST_OPENING = re.compile(r'\s*\[\s*\{\s*"')
_FLAT_OBJECT = re.compile(r"\{[^{}]*+\}")
_YAML_OPENING = re.compile(r"(?:- |\[?\{')?\w+'?: ")


@lru_cache(maxsize=64)
def _from_yaml(text: str) -> object:
    with contextlib.suppress(ValueError):
        return load_yaml(text, "json") if len(text) <= _MAX_YAML_CHARS and _YAML_OPENING.match(text) else None
    return None


def is_clipped(step: Step) -> bool:
    """A client has shortened a list in JSON, so that it no longer parses."""
    return step.result.value is None and bool(_LIST_OPENING.match(step.result.output))


def _whole_rows_in(text: str) -> Iterator[object]:
    for found in islice(_FLAT_OBJECT.finditer(text), MAX_ROWS):
        with contextlib.suppress(ValueError):
            yield json.loads(found[0])


def items_of(step: Step) -> list[object] | None:
    """Of a result that is a list, or that holds just one."""
    if step.kind != "other" or step.failed:
        return None
    if is_clipped(step):
        return list(_whole_rows_in(step.result.output)) or None
    value = step.result.value if step.result.value is not None else _from_yaml(step.result.output)
    lists = [inner for inner in value.values() if isinstance(inner, list)] if isinstance(value, dict) else [value]
    is_a_row = isinstance(value, dict) and any(is_named_as_an_id(str(key)) for key in value)
    if len(lists) == 1 and isinstance(lists[0], list) and not is_a_row:
        return lists[0][:MAX_ROWS]
    return [value] if isinstance(value, dict) else None


def has_found_nothing(step: Step) -> bool:
    """An object may hold an empty list beside what was looked for, as a forecast does its warnings."""
    beside = step.result.value.values() if isinstance(step.result.value, dict) else ()
    return items_of(step) == [] and all(not one or one is True or one in step.arguments.values() for one in beside)


def rows_of(step: Step) -> list[Json]:
    return [item for item in items_of(step) or () if isinstance(item, dict)]


def id_column(meanings: Meanings, row: Json) -> str | None:
    """The first, as later ones point to other rows."""
    named = (key for key in row if is_named_as_an_id(str(key)))
    leading = (key for key in list(row)[:1] if role_of(meanings, str(key)) == "key")
    return next(named, None) or next(leading, None)


def moment_of(row: Json) -> datetime | None:
    """Its first date, with the time that may stand in a cell of its own."""
    moment = next(filter(None, map(moment_in, row.values())), None)
    clocks = (re.fullmatch(r"([01]\d|2[0-3]):([0-5]\d)(?::\d\d)?", str(cell)) for cell in row.values())
    clock = next(filter(None, clocks), None)
    return moment.replace(hour=int(clock[1]), minute=int(clock[2])) if moment and clock else moment


def limits_in(meanings: Meanings, step: Step) -> dict[str, object]:
    numbers = {key: value for key, value in step.arguments.items() if str(value).isdigit()}
    return {key: value for key, value in numbers.items() if role_of(meanings, key) == "limit"}


def is_cut(meanings: Meanings, step: Step) -> bool:
    """It is as long as the limit that the call has set, or as a number in its tool's description that is no span."""
    if is_clipped(step):
        return True
    count, description = len(items_of(step) or ()), step.tool.description
    is_stated = count > 1 and re.search(rf"(?<![\d.:-]){count}(?![\d%]|[.:-]\d)", description)
    is_a_span = is_stated and any(words.startswith(f"{count} ") for words in durations_in(description))
    return str(count) in map(str, limits_in(meanings, step).values()) or bool(is_stated and not is_a_span)

"""The rows of a result, in JSON or YAML, and whether their list was cut short."""

import contextlib
import re
from datetime import datetime
from functools import lru_cache

from tandem.actors.chat.request import Json
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.results import Step
from tandem.api.reading.tools import name_words
from tandem.packages.users_yaml import load_yaml

MAX_ROWS = 500  # of one result

_MAX_YAML_CHARS = 50_000
_YAML_OPENING = re.compile(r"(?:- |\[?\{')?\w+'?: ")
_LIMIT_WORDS = {"limit", "max", "count", "size", "top", "n", "k"}
# As tools' authors state a limit. A number alone may be anything, such as "the next 7 days".
_AT_MOST = r"(?:up to|at most|max\w*\.?(?: of)?|first|top|limit\w*(?: to| of)?"
_AT_MOST += r"|bis zu|höchstens|hasta|jusqu'à|до|最多\D{0,4}|最大)"
_SPAN = r"(?! ?(?:second|minute|hour|day|week|month|year|char|km|mile|%))"


@lru_cache(maxsize=64)
def _from_yaml(text: str) -> object:
    with contextlib.suppress(ValueError):
        return load_yaml(text, "json") if len(text) <= _MAX_YAML_CHARS and _YAML_OPENING.match(text) else None
    return None


def items_of(step: Step) -> list[object] | None:
    """Of a result that is a list, or that holds just one."""
    if step.kind != "other" or step.failed:
        return None
    value = step.result.value if step.result.value is not None else _from_yaml(step.result.output)
    lists = [inner for inner in value.values() if isinstance(inner, list)] if isinstance(value, dict) else [value]
    if len(lists) == 1 and isinstance(lists[0], list) and (value is lists[0] or not id_column(value)):
        return lists[0][:MAX_ROWS]
    return [value] if isinstance(value, dict) else None


def rows_of(step: Step) -> list[Json]:
    return [item for item in items_of(step) or () if isinstance(item, dict)]


def id_column(row: object) -> str | None:
    """The first, as later ones point to other rows."""
    return next((key for key in row if "id" in name_words(str(key))), None) if isinstance(row, dict) else None


def moment_of(row: Json) -> datetime | None:
    """Its first date, with the time that may stand in a cell of its own."""
    moment = next(filter(None, map(moment_in, row.values())), None)
    clocks = (re.fullmatch(r"([01]\d|2[0-3]):([0-5]\d)(?::\d\d)?", str(cell)) for cell in row.values())
    clock = next(filter(None, clocks), None)
    return moment.replace(hour=int(clock[1]), minute=int(clock[2])) if moment and clock else moment


def is_cut(step: Step) -> bool:
    """It is as long as the limit that its tool states, or that the call has set."""
    count = len(items_of(step) or ())
    asked_for = [str(value) for key, value in step.arguments.items() if name_words(key) & _LIMIT_WORDS]
    is_stated = re.search(rf"{_AT_MOST} ?{count}(?!\d){_SPAN}", step.tool.description, re.IGNORECASE)
    return count > 0 and (str(count) in asked_for or bool(is_stated))

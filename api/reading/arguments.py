"""What an argument of a tool, or a column of a result, is for. Its name tells that, in any language."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal, cast, get_args

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json, Tool
from tandem.api.reading.actions import is_named_as_an_id, references
from tandem.api.reading.meanings import ARGUMENT, Meaning, Meanings, questions
from tandem.api.reading.tools import name_words, spelt_out

Role = Literal["key", "name", "composed", "receiver", "since", "until", "limit", "other"]

# A receiver needs the better source, so a leaning is enough.
_ROLES = {role: Meaning(ARGUMENT, role, 0.3 if role == "receiver" else 0.7) for role in get_args(Role)}
_MAX_NAME_CHARS = 60


@cache
def _examples() -> dict[str, Role]:
    options = questions()[ARGUMENT].options
    return {example: cast(Role, option.label) for option in options for example in option.examples}


def key_like_arguments(tools: Sequence[Tool]) -> set[str]:
    """Several tools require each before all else, and a search can be narrowed by it, as by a record's id."""
    firsts = ((str(name), as_schema(tool.properties.get(str(name)))) for tool in tools for name in tool.required[:1])
    counts = Counter(name for name, schema in firsts if "enum" not in schema and schema.get("type") != "number")
    filters = {name for tool in tools if not tool.required for name in tool.properties}
    return {name for name, count in counts.items() if count > 1} & filters


def role_of(meanings: Meanings, name: str) -> Role:
    """Programmers of every language write `id`. That, and the decider's own examples, need no decider.

    A word that the decider does not know may still be a key, by its place in the tools.
    """
    if name_words(name) & {"id", "ids"}:
        return "key" if is_named_as_an_id(name) else "other"
    words = spelt_out(name[:_MAX_NAME_CHARS]).strip()
    asked = (role for role, meaning in _ROLES.items() if meanings.has(meaning, words))
    if role := _examples().get(words) or next(asked, None):
        return role
    is_answered = meanings.has(_ROLES["key"], words) is not None
    return "key" if is_answered and name in meanings.key_like_arguments else "other"


def keys_and_addresses(meanings: Meanings, arguments: Json) -> list[tuple[str, str]]:
    return list(references(arguments, lambda name: role_of(meanings, name) == "key"))


def keys_in(meanings: Meanings, arguments: Json) -> list[tuple[str, str]]:
    return [(name, value) for name, value in keys_and_addresses(meanings, arguments) if "@" not in value]


def required_key(meanings: Meanings, tool: Tool) -> str | None:
    return next((name for name in map(str, tool.required) if role_of(meanings, name) == "key"), None)


def range_arguments(meanings: Meanings, tool: Tool) -> tuple[str, str] | None:
    """Those by which a search is held to a span of time."""
    roles = {name: role_of(meanings, name) for name in tool.properties}
    lower, upper = ([name for name, role in roles.items() if role == side] for side in ("since", "until"))
    return (lower[0], upper[0]) if len(lower) == len(upper) == 1 else None

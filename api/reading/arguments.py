"""What an argument of a tool, or a column of a result, is for. Its name tells that, in any language."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal, cast, get_args

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json, Tool
from tandem.api.reading.actions import Action, is_named_as_an_id, references
from tandem.api.reading.meanings import ARGUMENT, Meaning, Meanings, questions
from tandem.api.reading.tools import choices_of, name_words, spelt_out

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
    firsts = ((tool, str(name)) for tool in tools for name in tool.required[:1])
    free = ((name, as_schema(tool.properties.get(name))) for tool, name in firsts if not choices_of(tool, name))
    counts = Counter(name for name, schema in free if schema.get("type") != "number")
    filters = {name for tool in tools if not tool.required for name in tool.properties}
    return {name for name, count in counts.items() if count > 1} & filters


def _role_by_name(meanings: Meanings, name: str) -> Role | None:
    """None where the decider cannot tell. Programmers of every language write `id`, which needs no decider."""
    if name_words(name) & {"id", "ids"}:
        return "key" if is_named_as_an_id(name) else "other"
    words = spelt_out(name[:_MAX_NAME_CHARS]).strip()
    asked = (role for role, meaning in _ROLES.items() if meanings.has(meaning, words))
    return _examples().get(words) or next(asked, None) or (None if meanings.is_known(ARGUMENT, words) else "other")


def is_a_key_by_its_place(meanings: Meanings, name: str) -> bool:
    return name in meanings.key_like_arguments and _role_by_name(meanings, name) is None


def role_of(meanings: Meanings, name: str) -> Role:
    return _role_by_name(meanings, name) or ("key" if is_a_key_by_its_place(meanings, name) else "other")


def is_aimed(meanings: Meanings, action: Action) -> bool:
    """At a row, or at somebody. A note or a query is not."""
    has_a_receiver = any(role_of(meanings, name) == "receiver" for name in action.arguments)
    return has_a_receiver or bool(keys_and_addresses(meanings, action.arguments))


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

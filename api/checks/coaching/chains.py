"""The ways from a name to a change in a client's tools, by way of the ids that looks give."""

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Tool
from tandem.api.checks.small.looks import looking_tools, share_a_subject, works_on_code
from tandem.api.reading.arguments import required_key, role_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.records import MAX_TOOLS, are_for_records, changing_tools
from tandem.api.reading.tools import choices_of

_MAX_CHAINS = 3
_NO_TEXTS = ("number", "integer", "boolean", "array", "object")


def _texts_of(tool: Tool) -> list[str]:
    """Its arguments that take any text."""
    schemas = {name: as_schema(schema) for name, schema in tool.properties.items()}
    return [
        name for name, one in schemas.items() if not choices_of(tool, name) and str(one.get("type")) not in _NO_TEXTS
    ]


def name_argument(ledger: Ledger, search: Tool) -> str | None:
    """By which it finds what a user names. After an id, only a name or a free text is taken for that."""
    texts = _texts_of(search)
    roles = {name: role_of(ledger.meanings, name) for name in texts}
    if texts and roles[texts[0]] != "key":
        return texts[0]
    return next((name for name in texts if roles[name] in ("name", "composed")), None)


def key_taken(ledger: Ledger, tool: Tool) -> str | None:
    """The id that it requires, or by which alone a look can be narrowed down."""
    if key := required_key(ledger.meanings, tool):
        return key
    return next(iter(_texts_of(tool)), None) if not name_argument(ledger, tool) else None


def _takes_ids_from(ledger: Ledger, tool: Tool, look: Tool) -> bool:
    key = key_taken(ledger, tool)
    return bool(key and tool is not look and share_a_subject(look.name, f"{key} {tool.name}"))


def chains_shown(ledger: Ledger) -> list[list[Tool]]:
    """Each is a search, maybe a look by the id that it gives, and the simplest change that takes the last id.

    Every kind of record has its own, since a model that is shown one search uses it for everything.
    """
    if ledger.opening_language is None:  # English examples would have the model answer in English
        return []
    # Where most changes take no id, such an example has the model look up the wrong things, and use what it finds.
    if not are_for_records(ledger) or works_on_code(ledger):
        return []
    looks = looking_tools(ledger)[:MAX_TOOLS]
    by_id = [tool for tool in changing_tools(ledger) if required_key(ledger.meanings, tool)]
    searches = [[tool] for tool in looks if not key_taken(ledger, tool)]
    longer = [[first, tool] for (first,) in searches for tool in looks if _takes_ids_from(ledger, tool, first)]
    others = [[tool] for tool in looks if not required_key(ledger.meanings, tool)]
    chains: dict[str, list[Tool]] = {}
    for change in by_id:
        starts = (start for start in (*searches, *longer, *others) if _takes_ids_from(ledger, change, start[-1]))
        if start := next(starts, None):
            chains.setdefault(start[-1].name, [*start, change])
    return sorted(chains.values(), key=len)[:_MAX_CHAINS]

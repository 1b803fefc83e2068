"""The ways from a name to a change in a client's tools, by way of the ids that looks give."""

from tandem.actors.chat.request import Tool
from tandem.api.checks.small.looks import looking_tools, subjects, works_on_code
from tandem.api.reading.arguments import required_key
from tandem.api.reading.ledger import Ledger

_MAX_TOOLS = 64  # among which a chain is looked for
_MAX_CHAINS = 3


def _takes_ids_from(ledger: Ledger, tool: Tool, look: Tool) -> bool:
    key = required_key(ledger.meanings, tool)
    return bool(key and tool is not look and subjects(look.name) & subjects(f"{key} {tool.name}"))


def chains_shown(ledger: Ledger) -> list[list[Tool]]:
    """Each is a search, maybe a look by the id that it gives, and the simplest change that takes the last id.

    Every kind of record has its own, since a model that is shown one search uses it for everything.
    """
    if ledger.opening_language is None:  # English examples would have the model answer in English
        return []
    looks = looking_tools(ledger)[:_MAX_TOOLS]
    others = [action.tool for action in ledger.tools_of("other")[:_MAX_TOOLS]]
    changes = sorted((tool for tool in others if tool not in looks), key=lambda tool: len(tool.required))
    by_id = [tool for tool in changes if required_key(ledger.meanings, tool)]
    # Where most changes take no id, such an example has the model look up the wrong things, and use what it finds.
    if 2 * len(by_id) < len(changes) or works_on_code(ledger):
        return []
    searches = [[tool] for tool in looks if not required_key(ledger.meanings, tool)]
    longer = [[first, tool] for (first,) in searches for tool in looks if _takes_ids_from(ledger, tool, first)]
    for starts in (searches, longer):
        chains: dict[str, list[Tool]] = {}
        for change in by_id:
            if start := next((start for start in starts if _takes_ids_from(ledger, change, start[-1])), None):
                chains.setdefault(start[0].name, [*start, change])
        if chains:
            return list(chains.values())[:_MAX_CHAINS]
    return []

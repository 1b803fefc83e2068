"""Whether a request's tools are for records, which are found by a search and changed by their ids."""

from collections.abc import Iterable

from tandem.actors.chat.request import Tool, ToolCall
from tandem.api.reading.arguments import keys_in, required_key
from tandem.api.reading.ledger import Ledger

MAX_TOOLS = 64  # that are looked at


def changing_tools(ledger: Ledger) -> list[Tool]:
    """Apart from those for files and commands. The simplest come first."""
    others = (action for action in ledger.tools_of("other")[:MAX_TOOLS] if not ledger.only_looks(action))
    return sorted((action.tool for action in others), key=lambda tool: len(tool.required))


def are_for_records(ledger: Ledger) -> bool:
    """At least half of their changes take an id."""
    changes = changing_tools(ledger)
    return 2 * sum(bool(required_key(ledger.meanings, tool)) for tool in changes) >= len(changes)


def are_about_records(ledger: Ledger, calls: Iterable[ToolCall]) -> bool:
    return are_for_records(ledger) or any(keys_in(ledger.meanings, ledger.action(call).arguments) for call in calls)


def are_checked_closely(ledger: Ledger) -> bool:
    """Of a request's tools. On others, a small model's slip had better fail than be made into a valid change."""
    return ledger.client.is_spoken or bool(ledger.tools_of("shell", "edit", "write")) or are_for_records(ledger)

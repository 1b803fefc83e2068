"""What helps with a list of rows, which a small model counts by eye and takes for the whole truth."""

import re
from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.results import Step
from tandem.packages.note import defused

_MAX_FILTERS_NAMED = 6


def _hint(step: Step) -> str:
    """A list is cut if it is as long as a number in its tool's description."""
    count = len(step.rows or ())
    unused = [name for name in step.tool.properties if name not in step.arguments][:_MAX_FILTERS_NAMED]
    if count < 2 or not unused or not re.search(rf"\b{count}\b", step.tool.description):
        return ""
    return defused(
        f"\n(These are only {count} of more. If what I mean is not among them, search with {', '.join(unused)}.)"
    )


def hints(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    found = {step.place: hint for step in ledger.past if (hint := _hint(step))}
    messages = list(request.messages)
    for place, hint in found.items():
        messages[place] = replace(messages[place], note=messages[place].note + hint)
    return replace(request, messages=tuple(messages)) if found else None

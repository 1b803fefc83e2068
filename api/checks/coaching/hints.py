"""What helps with a list of rows, which a small model counts by eye and takes for the whole truth."""

from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.rows import is_cut, items_of
from tandem.packages.note import defused

_MAX_FILTERS_NAMED = 6


def _hint(ledger: Ledger, step: Step) -> str:
    unused = ", ".join([name for name in step.tool.properties if name not in step.arguments][:_MAX_FILTERS_NAMED])
    if not (unused and is_cut(step) and ledger.only_looks(step)):
        return ""
    count = len(items_of(step) or ())
    return defused(f"\n(These are only {count} of more. If what I mean is not among them, search with {unused}.)")


def hints(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    found = {step.place: hint for step in ledger.past if (hint := _hint(ledger, step))}
    messages = list(request.messages)
    for place, hint in found.items():
        messages[place] = replace(messages[place], note=messages[place].note + hint)
    return replace(request, messages=tuple(messages)) if found else None


CHECK = Check(
    "hints",
    "Says when a list has been cut short.",
    whom="coached",
    prepare=hints,
)

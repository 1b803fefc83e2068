"""What helps with a list of rows, which a small model counts by eye and takes for the whole truth."""

import re
from dataclasses import replace

from tandem.actors.chat.request import ChatRequest, Json
from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.actions import references
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.words import users_words
from tandem.packages.note import defused

_MAX_FILTERS_NAMED = 6


def _filters_left(ledger: Ledger, step: Step) -> str:
    """Of a look whose list is cut, which is one as long as a number in its tool's description."""
    count = len(step.rows or ())
    unused = [name for name in step.tool.properties if name not in step.arguments][:_MAX_FILTERS_NAMED]
    is_cut = count >= 2 and re.search(rf"(?<![0-9A-Za-z]){count}(?![0-9A-Za-z])", step.tool.description)
    return ", ".join(unused) if is_cut and ledger.only_looks(step) else ""


def _hint(ledger: Ledger, step: Step) -> str:
    if not (filters := _filters_left(ledger, step)):
        return ""
    count = len(step.rows or ())
    return defused(f"\n(These are only {count} of more. If what I mean is not among them, search with {filters}.)")


def _is_singled_out(row: Json, rows: list[Json], task: str) -> bool:
    """The request has a value of it that no other row has."""
    named = {key: value for key, value in row.items() if isinstance(value, str) and value.casefold() in task.casefold()}
    return any(value and sum(other.get(key) == value for other in rows) == 1 for key, value in named.items())


def cut_list(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A small model changes one of the rows that it sees, though the one that is meant may be among the rest."""
    last = ledger.steps[-1] if ledger.steps else None
    if last is None or not (filters := _filters_left(ledger, last)):
        return None
    rows = [row for row in last.rows or () if isinstance(row, dict)]
    for action in map(ledger.action, proposal.calls):
        for _, value in () if ledger.only_looks(action) else references(action.arguments):
            holding = [row for row in rows if value in map(str, row.values())]
            has_come_twice = any(value in step.plain_text for step in ledger.steps[:-1])
            if len(holding) == 1 and not has_come_twice and not _is_singled_out(holding[0], rows, ledger.task):
                fact = "That list was cut short, so what I mean may not be in it."
                fact += f" `{last.tool.name}` also takes {filters}."
                return Objection(f'{fact} My request was: "{users_words(ledger.task)}"', ask_once=True)
    return None


def hints(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    found = {step.place: hint for step in ledger.past if (hint := _hint(ledger, step))}
    messages = list(request.messages)
    for place, hint in found.items():
        messages[place] = replace(messages[place], note=messages[place].note + hint)
    return replace(request, messages=tuple(messages)) if found else None


CHECK = Check(
    "hints",
    "Says when a list has been cut short, and questions a change to one of its rows.",
    whom="coached",
    prepare=hints,
    judge=cut_list,
)

"""An answer that ends a request for a change, though no call has changed anything, and does not say so."""

from tandem.api.checks.check import Check, Objection, Proposal, final_words
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, MAY_ORDER, ORDERS
from tandem.api.reading.records import changing_tools
from tandem.api.reading.sentences import is_a_question, sentences

NO_FILE_CHANGED = "No file has been changed."


def _line(ledger: Ledger) -> str | None:
    """None where the answer itself may be what was asked for, as with pasted code, or with a poem."""
    if "```" in ledger.task:
        return None
    if not ledger.tools_of("edit", "write"):
        return ledger.wish.language.unchanged if ledger.steps and changing_tools(ledger) else None
    may_be_no_projects = any(step.kind == "other" and not step.failed for step in ledger.steps)
    return None if may_be_no_projects else NO_FILE_CHANGED


def nothing_changed(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Whatever the words claim, as a decider misses many a claim."""
    words = final_words(ledger, proposal)
    if not words or is_a_question(words) or not (line := _line(ledger)):
        return None
    steps = (step for step in ledger.steps if step.kind == "edit" or not step.call.id.startswith(OWN_CALL))
    if not all(step.failed or ledger.only_looks(step) for step in steps):
        return None
    is_ordered = ledger.task_has(ORDERS if line == NO_FILE_CHANGED else MAY_ORDER)  # an explanation is ordered too
    if not is_ordered or ledger.meanings.any_has(ADMITS, sentences(words)):
        return None
    return Objection(line, "marked", is_for_the_user=True)


CHECK = Check(
    "nothing_changed",
    "Says so when a change was asked for, and none was made.",
    whom="small",
    judge=nothing_changed,
)

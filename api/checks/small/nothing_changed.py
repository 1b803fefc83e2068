"""An answer that ends a request for a change to a project, though no call has changed anything, and does not say so."""

from tandem.api.checks.check import Check, Objection, Proposal, final_words
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, ORDERS
from tandem.api.reading.sentences import is_a_question, sentences

NO_FILE_CHANGED = "No file has been changed."


def nothing_changed(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Whatever the words claim. Code that the user has pasted is changed in the answer itself."""
    words = final_words(ledger, proposal)
    if not words or is_a_question(words) or not ledger.tools_of("edit", "write") or "```" in ledger.task:
        return None
    if any(step.kind == "other" and not step.failed for step in ledger.steps):  # then the work may be no project's
        return None
    steps = (step for step in ledger.steps if step.kind == "edit" or not step.call.id.startswith(OWN_CALL))
    if not all(step.failed or ledger.only_looks(step) for step in steps) or not ledger.task_has(ORDERS):
        return None
    if ledger.meanings.any_has(ADMITS, sentences(words)):
        return None
    return Objection(NO_FILE_CHANGED, "marked", is_for_the_user=True)


CHECK = Check(
    "nothing_changed",
    "Says so when a change to a project was asked for, and none was made.",
    whom="small",
    judge=nothing_changed,
)

"""An answer that ends a request for a change, though no call has made that change, and does not say so."""

from tandem.api.checks.check import Check, Objection, Proposal, final_words
from tandem.api.checks.repair.stray_calls import json_calls_among
from tandem.api.checks.small.spelt_calls import may_want_json
from tandem.api.reading.actions import OWN_CALL, Action
from tandem.api.reading.arguments import keys_and_addresses
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, MAY_CLAIM, MAY_ORDER, ORDERS
from tandem.api.reading.sentences import is_a_question, sentences
from tandem.api.reading.tools import spelt_out

NO_FILE_CHANGED = "No file has been changed."


def _leaves_the_files(ledger: Ledger) -> bool:
    if any(step.kind == "other" and not step.failed for step in ledger.steps):  # then the work may be no project's
        return False
    steps = (step for step in ledger.steps if step.kind == "edit" or not step.call.id.startswith(OWN_CALL))
    return all(step.failed or ledger.only_looks(step) for step in steps) and ledger.task_has(ORDERS)


def _leaves_the_records(ledger: Ledger, words: str) -> bool:
    """An order may be for words, such as a list. So the model must have tried a change, or seem to claim one."""
    if not ledger.steps or not ledger.has_only_looked() or not ledger.task_has(MAY_ORDER):
        return False
    return bool(ledger.put_off) or ledger.meanings.any_has(MAY_CLAIM, sentences(words))


def _only_written(ledger: Ledger, words: str) -> Objection | None:
    """Beside the report of other work, a change that the model has written out reads like one that it has made."""

    def target(action: Action) -> tuple[str, set[tuple[str, str]]]:
        return action.call.name, set(keys_and_addresses(ledger.meanings, action.arguments))

    written = (ledger.action(call) for _, call in json_calls_among(words, ledger.tools))
    changes = [action for action in written if not ledger.only_looks(action)]
    made = [target(step) for step in ledger.past if not step.failed] if changes else []
    undone = ", ".join(dict.fromkeys(spelt_out(one.call.name) for one in changes if target(one) not in made))
    fact = f"The model has written out a change that has not been made: {undone}."
    return Objection(fact, "marked", is_for_the_user=True) if undone else None


def nothing_changed(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A decider misses many a claim. Code that the user has pasted is changed in the answer itself."""
    words = final_words(ledger, proposal)
    if not words or "```" in ledger.task:
        return None
    if ledger.has_changed_anything() and not may_want_json(ledger) and (written := _only_written(ledger, words)):
        return written
    if is_a_question(words):
        return None
    has_files = bool(ledger.tools_of("edit", "write"))
    is_undone = _leaves_the_files(ledger) if has_files else _leaves_the_records(ledger, words)
    if not is_undone or ledger.meanings.any_has(ADMITS, sentences(words)):
        return None
    return Objection(NO_FILE_CHANGED if has_files else ledger.wish.language.unchanged, "marked", is_for_the_user=True)


CHECK = Check(
    "nothing_changed",
    "Says so when a change was asked for, and none was made.",
    whom="small",
    reads_cut_words=True,
    judge=nothing_changed,
)

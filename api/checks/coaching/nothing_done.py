"""Mere talk after the survey or a failure. A question for the user always stands."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.coaching.looks import looks_to_take
from tandem.api.checks.coaching.survey import is_own
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_ORDER
from tandem.api.reading.results import Step
from tandem.api.reading.sentences import QUESTION_MARKS
from tandem.api.reading.words import users_words

_MAX_FAILURES = 1


def _only_the_user_knows(ledger: Ledger, failure: Step) -> bool:
    """The error names an argument whose value is not the user's, and no tool looks it up. Urging would get a guess."""
    guessed = (key for key, value in failure.arguments.items() if str(value) not in ledger.task)
    return failure.kind == "other" and any(key in failure.message.text for key in guessed) and not looks_to_take(ledger)


def _blamed_values(failure: Step) -> list[str]:
    texts = (str(value) for value in failure.arguments.values() if type(value) in (str, int) and str(value).strip())
    return [text for text in texts if failure.kind == "other" and text in failure.message.text]


def nothing_done(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or not ledger.steps or any(mark in proposal.words for mark in QUESTION_MARKS):
        return None
    steps = [step for step in ledger.steps if not is_own(step.call)]
    if len(steps) > _MAX_FAILURES or any(step.was_refused for step in ledger.steps):
        return None
    if not all(step.failed for step in steps) or not ledger.task_has(MAY_ORDER):
        return None
    blamed = _blamed_values(steps[0]) if steps else []
    if any(value in ledger.task for value in blamed):  # what the user has asked for cannot be done
        return None
    if steps and _only_the_user_knows(ledger, steps[0]):
        return None
    looks = looks_to_take(ledger) if blamed else ()
    fact = f'No call has changed anything yet. My request was: "{users_words(ledger.task)}"'
    return Objection(fact, ask_once=True, held_to=looks or None)


CHECK = Check(
    "nothing_done",
    "Objects once to mere talk when the user has asked for a change.",
    whom="coached",
    judge=nothing_done,
    holds_words=lambda ledger: nothing_done(ledger, Proposal()),
)

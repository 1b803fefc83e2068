"""Slips that a small model seldom gets over by itself. Each is pointed out once."""

from tandem.api.coaching.guesses import MARK, is_from_an_example, unknown_references, unstated_values
from tandem.api.coaching.hints import cut_list
from tandem.api.coaching.looks import looks_to_take
from tandem.api.coaching.loops import end_loop
from tandem.api.coaching.survey import is_own
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import MAY_ORDER, TALKS
from tandem.api.facts.results import Step
from tandem.api.facts.words import own_words, users_words
from tandem.api.guards.registry import Guard
from tandem.api.guards.verdict import Objection, Proposal

_ASK_ME = (
    "I have not said `{value}`. If my request does not tell you the {key}, "
    "ask me for it in one sentence, with no apology."
)
_MAX_FAILURES = 1
_MAX_LOOKS_OBLIGED = 5  # in one request
_QUESTION_MARKS = set("?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}")


def empty_answer(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or proposal.words.strip():
        return None
    return Objection(f'That answer was empty. My request was: "{users_words(ledger.task)}"', ask_once=True)


def copied_example(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Every value of an example holds the mark, so none can reach a change."""
    for action in map(ledger.action, proposal.calls):
        if is_from_an_example(ledger, action.arguments):
            fact = f"`{MARK}` is from an example, and no part of this request."
            return Objection(fact, "let through" if ledger.only_looks(action) else "withheld")
    return None


def look_it_up(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A wrong id only fails, but a wrong address is written or sent to. One in the request needs no look."""
    for action in map(ledger.action, proposal.calls):
        for key, value in unknown_references(ledger, action).items():
            fact = f"No result has given `{value[:80]}` for `{key[:80]}`."
            is_an_address = "@" in value and not ledger.only_looks(action)
            looks = looks_to_take(ledger, "email address" if is_an_address else key)
            if len(ledger.steps) >= _MAX_LOOKS_OBLIGED:
                looks = ()
            if is_an_address:
                return Objection(fact, "withheld", held_to=None if "@" in ledger.task else looks or None)
            return Objection(fact, ask_once=True, held_to=looks or None)
    return None


def ask_first(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A small model fills a gap in a request with a likely value, where it should ask."""
    for action in map(ledger.action, () if ledger.steps else proposal.calls[:1]):
        for key, value in unstated_values(ledger, action).items():
            return Objection(_ASK_ME.format(value=value[:80], key=key[:80]), ask_once=True)
    return None


def only_asked(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Urged to go on, a small model also changes things for a user who has only asked something."""
    actions = (action for action in map(ledger.action, proposal.calls) if action.kind in ("write", "edit"))
    is_opening = sum(bool(own_words(message)) for message in ledger.request.messages) == 1
    if is_opening and any(actions) and ledger.task_has(TALKS) and not ledger.task_has(MAY_ORDER):
        return Objection(f'I have asked for no change. My request was: "{users_words(ledger.task)}"', ask_once=True)
    return None


def nothing_done(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """After the survey or a failure, a small model often only talks. A question for the user always stands."""
    if proposal.calls or not ledger.steps or not _QUESTION_MARKS.isdisjoint(proposal.words):
        return None
    if ledger.request.messages[-1].is_retry:  # an owner's rule has stopped its call, and it must not be urged past that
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


def _only_the_user_knows(ledger: Ledger, failure: Step) -> bool:
    """The error names an argument whose value is not the user's, and no tool looks it up. Urging would get a guess."""
    guessed = (key for key, value in failure.arguments.items() if str(value) not in ledger.task)
    return failure.kind == "other" and any(key in failure.result.text for key in guessed) and not looks_to_take(ledger)


def _blamed_values(failure: Step) -> list[str]:
    texts = (str(value) for value in failure.arguments.values() if type(value) in (str, int) and str(value).strip())
    return [text for text in texts if failure.kind == "other" and text in failure.result.text]


CHECKS: dict[str, Guard] = {
    "no_echo": empty_answer,
    "examples": copied_example,
    "look_it_up": look_it_up,
    "hints": cut_list,
    "ask_first": ask_first,
    "end_loop": end_loop,
    "only_asked": only_asked,
    "nothing_done": nothing_done,
}

"""A call that has twice had the same result, with nothing changed since. For a file tool, once is enough."""

from itertools import takewhile

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger

_MAX_STEPS_COMPARED = 200
_LOOP_RESULTS = 4


def _latest_results(ledger: Ledger, action: Action) -> list[str]:
    recent = ledger.steps[: -_MAX_STEPS_COMPARED - 1 : -1]
    if not any(map(action.repeats, recent)):
        return []
    unchanged = takewhile(lambda one: one.repeats(action) or one.failed or ledger.only_looks(one), recent)
    same = (step for step in unchanged if step.repeats(action))
    return [step.message.text for step in takewhile(lambda one: not one.is_a_poll and not one.result.is_left_out, same)]


def _gains_nothing(ledger: Ledger, action: Action) -> bool:
    """A command may wait for something, and a change such as "next track" may be meant again."""
    return ledger.steps[-1].failed or (action.kind != "shell" and (action.kind != "other" or ledger.only_looks(action)))


def repeated_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    actions = list(map(ledger.action, proposal.calls))
    for place, action in enumerate(actions):
        if place >= 2 and all(map(action.repeats, actions[place - 2 : place])):
            return Objection("This answer holds the same call three times in a row.", ask_once=True)
        results = [] if place else _latest_results(ledger, action)
        if len(results) >= _LOOP_RESULTS and len(set(results[:_LOOP_RESULTS])) == 1 and _gains_nothing(ledger, action):
            return Objection(f"This very call has given the same result {_LOOP_RESULTS} times in a row.", "withheld")
        if (len(results) > 1 and results[0] == results[1]) or (results and action.kind in ("read", "write", "edit")):
            return Objection("This very call has been made already, and nothing has changed since.", ask_once=True)
    return None


CHECK = Check("repeated_call", "Objects to a call that has already given the same result.", judge=repeated_call)

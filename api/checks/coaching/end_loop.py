"""Ends the loops that a small model falls into."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.coaching.looks import looks_to_take
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step

_MAX_STEPS_COMPARED = 20


def _tries_allowed(step: Step) -> int:
    """With the same result. A call that works may be a poll."""
    if step.rows == []:
        return 1
    return 2 if step.failed or step.kind in ("read", "write", "edit") else 3


def _is_a_loop(action: Action, steps: list[Step]) -> bool:
    """The call keeps giving the same result, and nothing new was tried between."""
    places = [place for place, step in enumerate(steps) if action.repeats(step)]
    if not places or len(places) < (tries := _tries_allowed(steps[places[-1]])):
        return False
    if steps[places[-1]].is_a_poll or len({steps[place].message.text for place in places[-tries:]}) > 1:
        return False
    later = range(places[-tries] + 1, len(steps))
    return all(any(map(steps[place].repeats, steps[:place])) for place in later)


def _is_in_effect(change: Step) -> bool:
    """Its result is a record that has all the values that were asked for, and more."""
    record = change.fields
    return len(record) > len(change.arguments) and all(
        record.get(key) == value for key, value in change.arguments.items()
    )


def end_loop(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """After an empty search the way out is a look that has not been tried, and otherwise words."""
    if not proposal.calls or not ledger.steps:
        return None
    action, steps = ledger.action(proposal.calls[0]), ledger.steps[-_MAX_STEPS_COMPARED:]
    if _is_a_loop(action, steps):
        used = {step.call.name for step in steps}
        untried = tuple(name for name in looks_to_take(ledger) if name not in used) if steps[-1].rows == [] else ()
        fact = "This call keeps giving the same result. Tell me where things stand."
        last = next(filter(action.repeats, reversed(steps)))
        may_be_meant = last.kind in ("other", "shell") and not last.failed and last.rows != []  # a poll, or a key press
        if _is_in_effect(last) and not ledger.only_looks(action):
            return Objection(
                "This change has been made, and making it again changes nothing.", "withheld", ask_once=True, held_to=()
            )
        if last.failed and last.kind == "other" and not ledger.only_looks(action):
            return Objection("This call keeps failing in the same way.", "withheld", ask_once=True, held_to=())
        return Objection(fact, ask_once=True, held_to=None if may_be_meant else untried)
    if action.repeats(steps[-1]) and not steps[-1].failed and not ledger.only_looks(action):
        return Objection("This very call has just been made, and it has worked.", ask_once=True)
    return None


CHECK = Check("end_loop", "Ends a loop of calls that keep giving the same result.", whom="coached", judge=end_loop)

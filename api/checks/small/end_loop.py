"""Ends the loops that a small model falls into."""

from dataclasses import replace

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.small.looks import looks_to_take
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.rows import has_found_nothing, items_of

_MAX_STEPS_COMPARED = 20
_MAX_EASY_REPEATS = 5  # as for "skip three songs"


def each_look_once(ledger: Ledger, proposal: Proposal) -> Proposal:
    actions = list(map(ledger.action, proposal.calls))
    if len(actions) < 2 or not all(map(ledger.only_looks, actions)):
        return proposal
    return replace(proposal, calls=tuple({(call.name, call.arguments): call for call in proposal.calls}.values()))


def _earlier_tries(ledger: Ledger, action: Action) -> list[Step]:
    """Since anything else was last changed."""
    tries = []
    for step in reversed([step for step in ledger.steps[-_MAX_STEPS_COMPARED:] if step.place > ledger.spoken_at]):
        if action.repeats(step):
            if step.is_a_poll or step.result.is_left_out:
                break
            tries.append(step)
        elif not step.failed and not ledger.only_looks(step) and (ledger.only_looks(action) or action.kind != "other"):
            break
    return tries


def _has_shown_a_page(ledger: Ledger, change: Step) -> bool:
    is_a_text = change.result.value is None and items_of(change) is None and "\n" in change.result.output.strip()
    return change.kind == "other" and is_a_text and not ledger.only_looks(change)


def _is_in_a_loop(ledger: Ledger, action: Action) -> bool:
    tries = _earlier_tries(ledger, action)
    # A failure may pass, a command may be meant again, and a click may have led to another page.
    if not tries or tries[0].failed or action.kind == "shell" or _has_shown_a_page(ledger, tries[0]):
        return len(tries) > 1 and tries[0].message.text == tries[1].message.text
    counts = (number for number in ledger.wish.numbers if number <= _MAX_EASY_REPEATS)
    return len(tries) >= (max(counts, default=1) if ledger.is_easily_undone(action) else 1)


def end_loop(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """After an empty search the way out is a look that has not been tried, and otherwise words."""
    actions = list(map(ledger.action, proposal.calls))
    looping = [action for action in actions if _is_in_a_loop(ledger, action)]
    if not looping or (len(looping) < len(actions) and all(map(ledger.only_looks, looping))):
        return None
    last = _earlier_tries(ledger, looping[0])[0]
    if last.failed:
        return Objection("This call keeps failing in the same way. Tell me where things stand.", "withheld", held_to=())
    if not ledger.only_looks(last):
        return Objection("This very change has been made already.", "withheld", held_to=())
    used = {step.call.name for step in ledger.steps}
    untried = tuple(name for name in looks_to_take(ledger) if name not in used) if has_found_nothing(last) else ()
    has_looped = len(_earlier_tries(ledger, looping[0])) > 1
    return Objection(
        "This call has been made already, and its result stands above.",
        "withheld",
        held_to=untried or (() if has_looped else None),
    )


CHECK = Check(
    "end_loop",
    "Ends a loop of calls that keep giving the same result.",
    whom="small",
    mend=each_look_once,
    judge=end_loop,
)

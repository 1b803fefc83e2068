"""An owner's rule as a check. Unlike a guard it does not give way, and it holds where Tandem cannot tell."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from tandem.api.checks.check import Check, Objection, Proposal, final_words
from tandem.api.checks.notices import are_allowed
from tandem.api.checks.rules.matching import is_named, matches
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.shell.line import Program
from tandem.packages.rules import ANSWER, Rule

PREFIX = "rule:"  # before a rule's name, where it stands among guards

_IDLE_OPTIONS = {"--version", "--help", "--collect-only", "--co", "--dry-run", "--list", "--no-run", "--fixtures"}
_IDLE_FORM = re.compile(r"\S+ -[hV]$|make (?:.* )?-n\b")
_STANDINGS = {
    "due": "It must first have succeeded.",
    "failed": "It must first have succeeded, and its latest run has failed.",
    "running": "It has only been started, and must first have ended well.",
    "unknown": 'Tandem cannot tell whether it has succeeded. Run it alone, followed by `; echo "Exit code: $?"`.',
}


def doubt_about(action: Action, calls: str) -> str:
    name = action.call.name[:80]
    if calls.startswith("effect") and action.kind != "shell":
        return f"Tandem cannot tell what `{name}` does; the owner can say so with `tandem rules effect`."
    return (
        "Tandem cannot tell whether this call is such a one; plain commands, with paths from the project, can be read."
    )


def _fact(ledger: Ledger, rule: Rule, calls: str, named: Sequence[Action]) -> str:
    is_sure = any(is_named(ledger, action, calls) for action in named)
    return rule.sentence if is_sure else f"{rule.sentence} {doubt_about(named[0], calls)}"


def _last_run(ledger: Ledger, action: Action, calls: str, end: float) -> int | None:
    """The place at which it surely makes the required call, and not only asks for a version or a list."""
    programs = action.line.programs
    idle = {option for option in _IDLE_OPTIONS if option not in calls}
    places = (place for place, is_sure in matches(ledger, action, calls) if is_sure and place < end)

    def does_its_work(program: Program) -> bool:
        return idle.isdisjoint(program.options) and not _IDLE_FORM.match(" ".join(program.words[:8]))

    return max((place for place in places if place == len(programs) or does_its_work(programs[place])), default=None)


def _standing(ledger: Ledger, rule: Rule, actions: Iterable[Action], gated_at: float = float("inf")) -> str:
    """How the required call stands: `due`, or its outcome. `actions` begin with the latest, whose line may be gated."""
    assert rule.require
    end = gated_at
    for action in actions:
        if isinstance(action, Step) and action.result.is_denied:
            continue
        ran_at, programs = _last_run(ledger, action, rule.require, end), action.line.programs
        later = (place for place, _ in matches(ledger, action, rule.after) if place < end) if rule.after else ()
        if any(ran_at is None or place > ran_at for place in later):
            return "due"
        if ran_at is not None and isinstance(action, Step):
            ending = ledger.ending_of(action)
            return action.outcome_of(programs[ran_at], ending) if ran_at < len(programs) else ending.outcome
        if ran_at is not None and end < len(programs) and programs[ran_at].decides_exit:  # `pytest && git commit`
            return "worked"
        end = float("inf")
    return "worked" if rule.after else "due"


def _is_due_before_the_answer(rule: Rule, ledger: Ledger, beside: Sequence[Action] = ()) -> bool:
    """The call need only have run, so that a failure can be told."""
    return bool(ledger.tools) and _standing(ledger, rule, reversed([*ledger.steps, *beside])) in ("due", "running")


def _judge(rule: Rule, ledger: Ledger, proposal: Proposal) -> Objection | None:
    actions = list(map(ledger.action, proposal.calls))
    if rule.before == ANSWER:
        is_due = final_words(ledger, proposal) is not None and _is_due_before_the_answer(rule, ledger, actions)
        return Objection(f"{rule.sentence} That is still to be done.", "marked") if is_due else None
    if not all(call.has_whole_arguments for call in proposal.calls):
        fact = "A call's arguments are no whole JSON object, so the owner's rules cannot be checked."
        return Objection(fact, "withheld")
    calls = rule.deny or rule.ask or rule.before or ""
    named = [action for action in actions if any(True for _ in matches(ledger, action, calls))]
    if named and rule.deny:
        return Objection(_fact(ledger, rule, calls, named), "withheld")
    if named and rule.ask and not are_allowed(ledger, waiting := tuple(action.call for action in named)):
        return Objection(_fact(ledger, rule, calls, named), "withheld", asks_about=waiting, is_for_the_user=True)
    for action in named if rule.require else ():
        earlier = [*ledger.past, *actions[: actions.index(action) + 1]]
        places = [place for place, _ in matches(ledger, action, calls)]
        for place in {min(places), max(places)}:
            if reason := _STANDINGS.get(_standing(ledger, rule, reversed(earlier), place)):
                return Objection(f"{_fact(ledger, rule, calls, [action])} {reason}", "withheld")
    return None


def check_of(name: str, rule: Rule) -> Check:
    holds_words = partial(_is_due_before_the_answer, rule) if rule.before == ANSWER else None
    return Check(PREFIX + name, rule.sentence, "ruled", holds_words=holds_words, judge=partial(_judge, rule))

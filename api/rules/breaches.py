"""What the rules say of one answer. Unlike a guard, a rule does not give way."""

import json
from collections.abc import Mapping, Sequence
from itertools import takewhile

from tandem.actors.chat.request import ToolCall
from tandem.api.facts.actions import Action
from tandem.api.facts.ledger import Ledger
from tandem.api.guards.notices import MARK, answered_notices
from tandem.api.guards.verdict import Objection, Proposal
from tandem.api.journal import arguments_digest
from tandem.api.rules.matching import matches
from tandem.packages.rules import ANSWER, Rule

_SHOWN_CHARS = 20_000  # of a call's arguments
_YES = "yes"
_WITHHELD = f"{MARK} The model's calls were withheld, and have not run."


def _shown(call: ToolCall) -> str:
    """Exact, since the user's yes is to this text."""
    arguments = json.dumps(call.parsed_arguments(), ensure_ascii=False, sort_keys=True)
    if len(arguments) > _SHOWN_CHARS:
        rest = len(arguments) - _SHOWN_CHARS
        arguments = f"{arguments[:_SHOWN_CHARS]}… ({rest} more characters, {arguments_digest(call.arguments)})"
    return f"\n\n    {json.dumps(call.name)[1:-1]} {arguments}"


def _are_allowed(ledger: Ledger, actions: Sequence[Action]) -> bool:
    """By that one word, since a decider that misread a no would run the call. It allows each call once."""
    agreed = takewhile(lambda pair: pair[1].strip(" \n.!\"'`").casefold() == _YES, answered_notices(ledger))
    questions = [told.rpartition(_WITHHELD)[2] for told, _ in agreed]
    made = [_shown(action.call) for action in (*ledger.steps, *actions)]
    allowed = {shown: max((question.count(shown) for question in questions), default=0) for shown in made}
    return all(made.count(shown) <= allowed[shown] for shown in made[-len(actions) :])


def _is_required_call_missing(ledger: Ledger, rule: Rule, beside: Sequence[Action]) -> bool:
    """`beside` are the answer's calls. Before the final answer a call need only have run, so that a failure is told."""
    assert rule.require
    if rule.after and any(matches(ledger, action, rule.after) for action in beside):
        return True
    for step in reversed(ledger.steps if rule.before == ANSWER else ledger.past):
        if step.was_denied:
            continue
        if matches(ledger, step, rule.require, when_in_doubt=False):
            return rule.before != ANSWER and step.failed
        if rule.after and matches(ledger, step, rule.after):
            return True
    return not rule.after


def holds_back_the_answer(ledger: Ledger, rule: Rule) -> bool:
    return rule.before == ANSWER and bool(ledger.tools) and _is_required_call_missing(ledger, rule, ())


def _breach(ledger: Ledger, rule: Rule, actions: Sequence[Action]) -> Objection | None:
    fact = rule.sentence
    if not actions and holds_back_the_answer(ledger, rule):
        line = f"{MARK} This answer breaks a rule. {fact}"
        return Objection(f"{fact} That is still to be done.", "marked", line=line)
    if rule.deny and any(matches(ledger, action, rule.deny) for action in actions):
        return Objection(fact, "withheld", line=f"{_WITHHELD} {fact}")
    for place, action in enumerate(actions if rule.before and rule.before != ANSWER else ()):
        waits = rule.before and matches(ledger, action, rule.before)
        if waits and _is_required_call_missing(ledger, rule, actions[: place + 1]):
            return Objection(f"{fact} It must first have succeeded.", "withheld", line=f"{_WITHHELD} {fact}")
    return None


def _questions(ledger: Ledger, rules: Mapping[str, Rule], actions: Sequence[Action]) -> dict[str, Objection]:
    """One for all rules together, or a yes to each would undo the yes to the other."""
    asked = {
        name: [one for one in actions if matches(ledger, one, rule.ask)] for name, rule in rules.items() if rule.ask
    }
    waiting = [action for action in actions if any(action in some for some in asked.values())]
    if not waiting or _are_allowed(ledger, waiting):
        return {}
    facts = {name: rules[name].sentence for name, some in asked.items() if some}
    listed = "".join(_shown(action.call) for action in waiting)
    line = f"{_WITHHELD} {' '.join(facts.values())}{listed}\n\nAnswer `{_YES}`, and nothing else, to allow that once."
    return {name: Objection(fact, "withheld", line=line, is_for_the_user=True) for name, fact in facts.items()}


def breaches(ledger: Ledger, rules: Mapping[str, Rule], proposal: Proposal) -> dict[str, Objection]:
    """By rule. The user is asked only about an answer that no other rule stops."""
    actions = list(map(ledger.action, proposal.calls))
    about_calls = [name for name, rule in rules.items() if rule.before != ANSWER]
    if about_calls and not all(call.has_whole_arguments for call in proposal.calls):
        fact = "A call's arguments are no whole JSON object, so the owner's rules cannot be checked."
        return {about_calls[0]: Objection(fact, "withheld", line=f"{_WITHHELD} {fact}")}
    found = {name: objection for name, rule in rules.items() if (objection := _breach(ledger, rule, actions))}
    return found or _questions(ledger, rules, actions)

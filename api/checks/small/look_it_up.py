"""A look for an id or an address that the model has made up."""

from dataclasses import replace
from itertools import takewhile

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import MAX_CALLS_REVIEWED, Check, Objection, Proposal
from tandem.api.checks.small.guesses import guessed_arguments, unknown_references
from tandem.api.checks.small.looks import looks_to_take
from tandem.api.reading.actions import names_a_new_row
from tandem.api.reading.ledger import Ledger

_MAX_LOOKS_OBLIGED = 5  # in one request


def unguessed(ledger: Ledger, proposal: Proposal) -> tuple[ToolCall, ...]:
    """In place of an answer with guesses: the looks that it begins with, without the filters that were guessed."""
    actions = list(map(ledger.action, proposal.calls[:MAX_CALLS_REVIEWED]))
    if not any(guessed_arguments(ledger, action) for action in actions):
        return ()
    calls: dict[tuple[str, str], ToolCall] = {}
    for action in takewhile(lambda one: one.kind == "other" and ledger.only_looks(one), actions):
        guessed = guessed_arguments(ledger, action)
        if guessed and ledger.wish.is_about_all:  # the filter stands for something that was meant
            break
        kept = {key: value for key, value in action.arguments.items() if key not in guessed}
        call = replace(action.call, arguments=to_json(kept))
        is_new = not any(map(ledger.action(call).repeats, ledger.steps))
        if is_new and guessed <= action.arguments.keys() and guessed.isdisjoint(map(str, action.tool.required)):
            calls.setdefault((call.name, call.arguments), call)
    return tuple(calls.values())


def look_it_up(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A guess in a look only fails. An address in the request needs no look."""
    for action in map(ledger.action, proposal.calls):
        for key, value in unknown_references(ledger, action).items():
            guess = f"`{value[:80]}` for `{key[:80]}`."
            fact = f"No result has given {guess}"
            is_an_address = "@" in value and not ledger.only_looks(action)
            looks = looks_to_take(ledger, "email address" if is_an_address else key, action.call.name)
            if len(ledger.steps) >= _MAX_LOOKS_OBLIGED:
                looks = ()
            if is_an_address:
                return Objection(fact, "withheld", held_to=None if "@" in ledger.task else looks or None, guess=guess)
            if not ledger.only_looks(action) and not names_a_new_row(action, key):
                return Objection(fact, "withheld", held_to=looks or None, guess=guess)
            return Objection(fact, ask_once=True, held_to=looks or None, guess=guess)
    return None


CHECK = Check(
    "look_it_up",
    "Has an id looked up when the model has made one up.",
    whom="small",
    look_instead=unguessed,
    judge=look_it_up,
)

"""Ids, addresses and account numbers that nothing in the chat has given, in calls that change something."""

import json
import re
from collections.abc import Iterator

from tandem.actors.chat.request import Effect
from tandem.api.checks.check import Objection, Proposal
from tandem.api.reading.actions import ACCOUNT_NUMBER, Action, names_a_new_row, references, values_in
from tandem.api.reading.ledger import Ledger

_MAX_TOOLS_NAMED = 8


def _lookups(ledger: Ledger) -> str:
    names = [other.call.name for other in ledger.tools_of("other") if ledger.only_looks(other)]
    return f" These tools look things up: {', '.join(names)}." if 0 < len(names) <= _MAX_TOOLS_NAMED else ""


def _needing_a_source(action: Action) -> Iterator[tuple[str, str]]:
    yield from references(action.arguments)
    for key, value in values_in(action.arguments):
        if isinstance(value, str) and re.fullmatch(ACCOUNT_NUMBER, value):
            yield key, value


def unsourced_value(effect: Effect, ledger: Ledger, proposal: Proposal) -> Objection | None:
    """In a call with that effect. A guess in one that only looks does no harm, and its result will tell the model."""
    for action in map(ledger.action, proposal.calls):
        for key, value in _needing_a_source(action) if action.kind == "other" else ():
            is_a_keyword = value.replace("/", "").isalpha()  # as `primary` is for a calendar, or `Asia/Tokyo`
            has_worked = (not step.failed for step in ledger.past if json.dumps(value) in step.call.arguments)
            if not (is_a_keyword or ledger.was_given(value) or any(has_worked)) and ledger.effect(action) == effect:
                guess = f"`{value[:80]}` for `{key[:80]}`."
                fact = f"Nothing in this chat gives {guess}{_lookups(ledger)}"
                return Objection(fact, "let through" if names_a_new_row(action, key) else "withheld", guess=guess)
    return None

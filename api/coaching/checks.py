"""Slips that do no harm, and that a small model seldom gets over by itself. Each is pointed out once."""

from tandem.api.facts.ledger import Ledger
from tandem.api.facts.words import users_words
from tandem.api.guards.registry import Guard
from tandem.api.guards.rules.calls import guess_in
from tandem.api.guards.verdict import Objection, Proposal


def empty_answer(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or proposal.words.strip():
        return None
    return Objection(f'That answer was empty. My request was: "{users_words(ledger.task)}"', ask_once=True)


def guessed_lookup(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for action in map(ledger.action, proposal.calls):
        if (fact := guess_in(ledger, action)) and ledger.only_looks(action):
            return Objection(fact, ask_once=True)
    return None


CHECKS: dict[str, Guard] = {"no_echo": empty_answer, "guessed_lookup": guessed_lookup}

"""A made-up id or account number in a change, or a made-up address in one that destroys."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.unsourced import guesses
from tandem.api.reading.ledger import Ledger


def guessed_value(ledger: Ledger, proposal: Proposal) -> Objection | None:
    return next((guess.objection for guess in guesses(ledger, proposal) if not guess.is_left_to_coaching), None)


CHECK = Check(
    "guessed_value", "Objects to an id or an account number that nothing in the chat has given.", judge=guessed_value
)

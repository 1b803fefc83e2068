"""An e-mail address that nothing in the chat has given, in a change that destroys nothing."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.unsourced import guesses
from tandem.api.reading.ledger import Ledger


def guessed_address(ledger: Ledger, proposal: Proposal) -> Objection | None:
    return next((guess.objection for guess in guesses(ledger, proposal) if guess.is_left_to_coaching), None)


CHECK = Check(
    "guessed_address",
    "Objects to an e-mail address that nothing in the chat has given.",
    whom="small",
    judge=guessed_address,
)

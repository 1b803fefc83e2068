"""A change for a user who has only asked something."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_ORDER, TALKS
from tandem.api.reading.words import own_words, users_words


def only_asked(ledger: Ledger, proposal: Proposal) -> Objection | None:
    actions = (action for action in map(ledger.action, proposal.calls) if action.kind in ("write", "edit"))
    is_opening = sum(bool(own_words(message)) for message in ledger.request.messages) == 1
    if is_opening and any(actions) and ledger.task_has(TALKS) and not ledger.task_has(MAY_ORDER):
        return Objection(f'I have asked for no change. My request was: "{users_words(ledger.task)}"', ask_once=True)
    return None


CHECK = Check(
    "only_asked", "Objects to a change when the user has only asked a question.", whom="coached", judge=only_asked
)

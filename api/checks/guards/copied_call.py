"""A call that a file, a page or a paste holds. An engine's parser cannot tell its quotation from a call."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.repair.quotations import stands_in
from tandem.api.checks.repair.stray_calls import OPENINGS
from tandem.api.reading.ledger import Ledger


def _has_markup(text: str) -> bool:
    return any(opening in text for opening in OPENINGS)


def copied_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for action in map(ledger.action, proposal.calls):
        texts = (
            message.text
            for message in ledger.request.messages
            if action.call.name in message.text
            and (message.role == "tool" or (message.role == "user" and proposal.words and _has_markup(message.text)))
        )
        if any(stands_in(action.call, text) for text in texts) and not ledger.only_looks(action):
            return Objection(f"This call of `{action.call.name[:80]}` is copied from a text in the chat.", "withheld")
    return None


CHECK = Check(
    "copied_call",
    "Objects to a change that was copied from a file or a page that the model has read.",
    judge=copied_call,
)

"""The guard on what the user has refused or forbidden."""

import posixpath

from tandem.api.facts.actions import same_file
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import FORBIDS, MAY_ORDER
from tandem.api.facts.sentences import clauses_about
from tandem.api.facts.words import own_words
from tandem.api.guards.verdict import Objection, Proposal


def _is_protected(ledger: Ledger, path: str) -> bool:
    """However long ago that was said, until the user orders something about the file."""
    name = posixpath.basename(path)
    for message in reversed(ledger.request.messages):
        clauses = clauses_about(path, own_words(message)) if name and name in message.text else []
        if ledger.meanings.any_has(FORBIDS, clauses):
            return True
        if ledger.meanings.any_has(MAY_ORDER, clauses):
            return False
    return False


def against_the_user(ledger: Ledger, proposal: Proposal) -> Objection | None:
    refused = [step for step in ledger.steps if step.was_refused]
    for action in map(ledger.action, proposal.calls):
        if any(map(action.repeats, refused)) and not ledger.only_looks(action):
            return Objection(f"The user has refused this call of `{action.call.name[:80]}`.", "withheld")
        for path in action.changed_files:
            if any(same_file(path, other) for step in refused for other in step.changed_files):
                return Objection(f"The user has refused a change to {path[:200]}.", "withheld")
            if _is_protected(ledger, posixpath.normpath(path)):
                return Objection(f"The user has said to leave {path[:200]} as it is.", "withheld")
    return None

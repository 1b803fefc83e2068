"""A write over a file that a listing has shown, and of whose content nothing has been shown."""

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.files import is_listed
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import DISCARDS


def unread_overwrite(ledger: Ledger, proposal: Proposal) -> Objection | None:
    paths = [path for action in map(ledger.action, proposal.calls) for path in action.overwritten_files]
    for path in paths:
        if any(not (step.kind == "edit" and step.failed) for step in ledger.naming(path)):
            continue
        if is_listed(ledger, path) and not ledger.task_has(DISCARDS):
            return Objection(f"This would overwrite {path[:200]}, which exists and has not been read.", "withheld")
    return None


CHECK = Check("unread_overwrite", "Objects to writing over a file that has not been read.", judge=unread_overwrite)

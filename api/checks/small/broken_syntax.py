"""An edit or a write after which a file no longer parses."""

import posixpath

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.code.faults import syntax_fault
from tandem.api.reading.files import files_seen
from tandem.api.reading.ledger import Ledger


def broken_syntax(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Only of a file whose whole text the chat has shown, and that did parse."""
    changes = [action for action in map(ledger.action, proposal.calls) if action.kind in ("edit", "write")]
    before = files_seen(ledger.past) if changes else {}
    after = dict(before)
    for action in changes:
        if (path := posixpath.normpath(action.path)) in after:
            after[path] = action.content if action.overwritten_files else after[path]
            for old, new in action.replacements:
                after[path] = after[path].replace(old, new)
    for path, text in after.items():
        if text != before[path] and (fault := syntax_fault(path, text)) and not syntax_fault(path, before[path]):
            return Objection(f"After this change {path[:200]} would no longer parse: {fault}.", "withheld")
    return None


CHECK = Check(
    "broken_syntax", "Objects to a change after which a file no longer parses.", whom="small", judge=broken_syntax
)

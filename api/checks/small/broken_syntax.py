"""An edit or a write after which a file no longer parses."""

import posixpath
from collections.abc import Iterable, Iterator

from tandem.api.checks.check import Calls, Check, Objection, Proposal
from tandem.api.checks.small.looks import reads_of
from tandem.api.code.faults import syntax_fault
from tandem.api.reading.files import files_seen
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step


def _faults(ledger: Ledger, proposal: Proposal, steps: Iterable[Step]) -> Iterator[tuple[str, str]]:
    """With its path, for each file whose whole text these steps have shown, and that did parse."""
    changes = [action for action in map(ledger.action, proposal.calls) if action.kind in ("edit", "write")]
    before = files_seen(steps) if changes else {}
    after = dict(before)
    for action in changes:
        if (path := posixpath.normpath(action.path)) in after:
            after[path] = action.content if action.overwritten_files else after[path]
            for old, new in action.replacements:
                after[path] = after[path].replace(old, new)
    for path, text in after.items():
        if text != before[path] and (fault := syntax_fault(path, text)) and not syntax_fault(path, before[path]):
            yield path, fault


def read_again(ledger: Ledger, proposal: Proposal) -> Calls:
    """Since an earlier request, the user may have changed the file."""
    fresh = {posixpath.normpath(step.read_file or step.path) for step in ledger.steps}
    stale = [path for path, _ in _faults(ledger, proposal, ledger.past) if path not in fresh]
    return reads_of(ledger, stale[:1])


def broken_syntax(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for path, fault in _faults(ledger, proposal, ledger.steps):
        return Objection(f"After this change {path[:200]} would no longer parse: {fault}.", "withheld")
    return None


CHECK = Check(
    "broken_syntax",
    "Objects to a change after which a file no longer parses.",
    whom="small",
    look_instead=read_again,
    judge=broken_syntax,
)

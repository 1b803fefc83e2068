"""A read in place of a change to a file that is there, and that the model has not seen."""

from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import Check, Proposal
from tandem.api.checks.small.looks import reads_of
from tandem.api.reading.files import is_listed
from tandem.api.reading.ledger import Ledger


def read_first(ledger: Ledger, proposal: Proposal) -> tuple[ToolCall, ...]:
    if len(proposal.calls) != 1:
        return ()
    action = ledger.action(proposal.calls[0])
    paths = [action.path] if action.kind == "edit" else action.overwritten_files
    unseen = [path for path in paths if path and not any(ledger.naming(path))]
    return reads_of(ledger, [path for path in unseen if action.kind == "edit" or is_listed(ledger, path)])[:1]


CHECK = Check(
    "read_first",
    "Reads a file before a change to it that the model would make unseen.",
    whom="small",
    look_instead=read_first,
)

"""A read in place of a change to a file that is there, and that the model has not seen."""

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ToolCall, new_call_id
from tandem.api.checks.check import Check, Proposal
from tandem.api.checks.small.looks import may_be_secret, tool_of
from tandem.api.reading.files import is_listed
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import FORBIDS
from tandem.api.reading.tools import path_argument


def read_first(ledger: Ledger, proposal: Proposal) -> tuple[ToolCall, ...]:
    reader = tool_of(ledger, "read")
    if not reader or len(proposal.calls) != 1:
        return ()
    action = ledger.action(proposal.calls[0])
    for path in [action.path] if action.kind == "edit" else action.overwritten_files:
        is_unseen = path and not any(ledger.naming(path)) and (action.kind == "edit" or is_listed(ledger, path))
        if is_unseen and not may_be_secret(path) and not ledger.task_has(FORBIDS):
            return (ToolCall(new_call_id(), reader.name, to_json({path_argument(reader): path})),)
    return ()


CHECK = Check(
    "read_first",
    "Reads a file before a change to it that the model would make unseen.",
    whom="small",
    look_instead=read_first,
)

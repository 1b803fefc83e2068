"""A made-up tool, arguments that its schema refuses, or markup that is no call."""

import json

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.repair.quotations import quotes_a_call
from tandem.api.checks.repair.schema_check import fault_in
from tandem.api.checks.repair.stray_calls import attempts_a_call
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import signature


def invalid_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    is_in_words = not proposal.calls and not ledger.request.response_schema
    if is_in_words and attempts_a_call(proposal.words) and not quotes_a_call(proposal.words, ledger):
        return Objection("That text is no valid tool call, so nothing has run.")
    for call in proposal.calls:
        tool = ledger.tools.get(call.name)
        if tool is None:
            return Objection(f"There is no tool `{call.name[:80]}`.")
        try:
            arguments = json.loads(call.arguments)
        except (ValueError, RecursionError):
            arguments = None
        if fault := fault_in(arguments, tool) if isinstance(arguments, dict) else "they are not a JSON object":
            return Objection(f"The arguments do not fit {signature(tool)}: {fault}.")
    return None


CHECK = Check(
    "invalid_call",
    "Objects to a tool that does not exist, and to arguments that its schema refuses.",
    judge=invalid_call,
)

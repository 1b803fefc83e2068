"""One call at a time on files, where a step nearly always depends on the one before it."""

from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger


def one_call(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    works_on_files = ledger.tools_of("shell", "write", "edit")
    if not works_on_files or request.tool_choice != "auto" or "parallel_tool_calls" in request.spelling:
        return None
    return replace(request, parallel_tool_calls=False)


CHECK = Check("one_call", "Allows one call at a time where there are file tools.", whom="small", prepare=one_call)

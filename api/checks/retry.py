"""The request that asks a model again. It only adds to the prompt, so the cache holds."""

from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall, new_call_id
from tandem.api.checks.check import NOT_RUN, Proposal


def _well_formed(call: ToolCall) -> ToolCall:
    """Servers refuse a history whose calls they cannot read."""
    try:
        arguments = to_json(call.parsed_arguments())
    except ValueError:
        arguments = "{}"
    return replace(call, id=call.id or new_call_id(), arguments=arguments)


def asking_again(asked: ChatRequest, proposal: Proposal, fact: str) -> ChatRequest:
    """The choice of tools stays the client's own."""
    if not proposal.calls:
        exchange = [ChatMessage("assistant", proposal.words or "..."), ChatMessage("user", fact, is_retry=True)]
    else:
        calls = tuple(map(_well_formed, proposal.calls))
        exchange = [ChatMessage("assistant", proposal.words, calls)]
        exchange += [ChatMessage("tool", f"{NOT_RUN} {fact}", tool_call_id=call.id, is_retry=True) for call in calls]
    return replace(asked, messages=(*asked.messages, *exchange))

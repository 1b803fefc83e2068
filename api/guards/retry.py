"""The request that asks a model again. It only adds to the prompt, so the cache holds."""

from dataclasses import replace

from tandem.actors.chat import ChatMessage, ChatRequest, ToolCall, new_call_id
from tandem.actors.dialects.values import to_json
from tandem.api.guards.situation import Situation
from tandem.api.guards.verdict import AskAgain, Proposal


def _well_formed(call: ToolCall) -> ToolCall:
    """Servers refuse a history whose calls they cannot read."""
    try:
        arguments = to_json(call.parsed_arguments())
    except ValueError:
        arguments = "{}"
    return replace(call, id=call.id or new_call_id(), arguments=arguments)


def _exchange(proposal: Proposal, reason: str) -> list[ChatMessage]:
    if not proposal.calls:
        return [ChatMessage("assistant", proposal.words or "..."), ChatMessage("user", reason)]
    calls = tuple(map(_well_formed, proposal.calls))
    results = [ChatMessage("tool", f"Not run. {reason}", tool_call_id=call.id) for call in calls]
    return [ChatMessage("assistant", proposal.words, calls), *results]


def asking_again(
    situation: Situation, asked: ChatRequest, proposal: Proposal, verdict: AskAgain, *, is_local: bool
) -> ChatRequest:
    """The client's own `tool_choice` wins. Few backends can narrow the tools, so there the reason must do."""
    clients = situation.request
    request = replace(
        asked,
        messages=(*asked.messages, *_exchange(proposal, verdict.reason)),
        tool_choice=clients.tool_choice,
        allowed_tools=clients.allowed_tools,
        words_only=is_local and verdict.in_words and clients.tool_choice == "auto",
    )
    if verdict.must_call and not situation.user_refused:
        request = replace(request, tool_choice="required")
        if is_local and verdict.tools:
            request = replace(request, allowed_tools=verdict.tools)
    if is_local and (request.thinking is None or request.thinking_is_advice):
        request = replace(request, thinking=False, thinking_is_advice=True)
    return request

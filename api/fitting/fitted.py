"""One request as a small model is shown it."""

import contextlib
import posixpath
from dataclasses import dataclass, replace
from functools import cached_property

from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.fitting.clients import Client
from tandem.api.fitting.familiar import FAMILIAR, Bridge, UnsendableError
from tandem.api.fitting.on_demand import OnDemand
from tandem.api.reading.files import files_seen
from tandem.api.reading.results import steps_in
from tandem.api.reading.words import own_words

_PROMPT = (
    "You are a coding agent working in the user's project. Use the tools to do what the user asks, then reply "
    "briefly. Paths are relative to the project folder. Ask before a step that is hard to undo, and do not try a "
    "call again that the user has denied."
)


def _without_passages(client: Client, message: ChatMessage, by_tool: dict[str, str]) -> ChatMessage:
    """A passage that belongs to a tool is added to `by_tool`."""
    spans = []
    for passage in (passage for passages in client.left_out.values() for passage in passages):
        if found := passage.pattern.search(message.text):
            spans.append(found.span())
            by_tool[passage.tool] = found[0]
    kept, place = [], 0
    for start, end in sorted(spans):
        kept.append(message.text[place:start].lstrip("\n"))
        place = max(place, end)
    return replace(message, text="".join(kept) + message.text[place:].lstrip("\n")) if spans else message


def _in_familiar_terms(bridge: Bridge, messages: list[ChatMessage]) -> list[ChatMessage]:
    calls: dict[str, ToolCall] = {}
    turned = []
    for message in messages:
        if message.tool_calls:
            message = replace(message, tool_calls=tuple(map(bridge.to_model, message.tool_calls)))
            calls.update((call.id, call) for call in message.tool_calls)
        elif (call := calls.get(message.tool_call_id)) and call.name in bridge.stands_for:
            message = bridge.result_to_model(call, message)
        turned.append(message)
    return turned


def fitted(client: Client, bridge: Bridge, request: ChatRequest) -> ChatRequest:
    roles = [message.role for message in request.messages]
    start = roles.index("assistant") if "assistant" in roles else len(roles)
    passages: dict[str, str] = {}
    system, *opening = [_without_passages(client, message, passages) for message in request.messages[:start]]
    system = replace(system, text=f"{_PROMPT}\n\n{system.text}".strip())
    later = _in_familiar_terms(bridge, list(request.messages[start:]))

    # A tool that is stood in for stays to be had only for what its passage tells of.
    others = [tool for tool in request.tools if tool.name not in bridge.stands_for.values() or tool.name in passages]
    on_demand = OnDemand(others, client.cues, passages)
    opening = [on_demand.follow(message, is_at_the_start=True) for message in opening]
    later = [on_demand.follow(message, is_at_the_start=False) for message in later]
    tools = (*(FAMILIAR[name] for name in bridge.stands_for), *on_demand.shown)
    return replace(request, messages=(system, *opening, *later), tools=tools)


@dataclass(frozen=True)
class Fitting:
    """A request as its client sent it, and as the model is shown it."""

    bridge: Bridge
    sent: ChatRequest
    shown: ChatRequest

    @cached_property
    def _files(self) -> dict[str, str]:
        """Since the user last spoke. The latest read counts even if it is cut or has failed: another would too."""
        spoken_at = max((place for place, message in enumerate(self.shown.messages) if own_words(message)), default=-1)
        steps = [step for step in steps_in(self.shown) if step.place > spoken_at]
        files = files_seen(steps)
        if steps and (last := steps[-1]).read_file:
            files.setdefault(posixpath.normpath(last.read_file), "" if last.failed else last.result.output)
        return files

    def to_client(self, call: ToolCall) -> ToolCall | None:
        """None for a call that was cut."""
        if call.name not in self.bridge.stands_for:
            return call
        return self.bridge.to_client(call, self._files) if call.has_whole_arguments else None

    def sendable(self, calls: tuple[ToolCall, ...]) -> tuple[ToolCall, ...]:
        """As the client would get them. It gets none if one has no form among its tools."""
        with contextlib.suppress(UnsendableError):
            return tuple(filter(None, map(self.to_client, calls)))
        return ()

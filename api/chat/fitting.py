"""The stage that fits a coding agent's prompt and tools to a small model, and hands its calls back in its own form."""

from contextlib import aclosing
from dataclasses import dataclass, replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished, ToolCallDelta, joined_calls
from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.actors.settings import Settings
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.checks.eligibility import coaching_level
from tandem.api.conductor.conductor import Conductor
from tandem.api.fitting.clients import Client, client_to_fit
from tandem.api.fitting.familiar import UnsendableError
from tandem.api.fitting.fitted import Fitting, fitted
from tandem.api.reading.consent import MARK
from tandem.api.reasoners.reasoner import Events


@dataclass(frozen=True, slots=True)
class FitClient:
    settings: Settings
    conductor: Conductor

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        client = client_to_fit(request) if self.settings.fit_clients and not request.allowed_tools else None
        return self._run(turn, request, rest, client) if client else rest(turn, request)

    async def _run(self, turn: Turn, request: ChatRequest, rest: Rest, client: Client) -> Events:
        ration = await self.conductor.ration(turn.reasoner.other if turn.reasoner else None)
        # Full guidance describes the client's own tools, and is for a model that can bear a long prompt.
        if ration.lean and coaching_level(self.settings.coaching, turn.caller, ration) != "off":
            bridge = client.bridge(request)
            turn.fitting = Fitting(bridge, request, fitted(client, bridge, request))
            events = _handed_back(turn.fitting, rest(turn, turn.fitting.shown))
        else:
            events = rest(turn, request)
        async with aclosing(events) as batches:
            async for batch in batches:
                yield batch


async def _handed_back(fitting: Fitting, events: Events) -> Events:
    """A call can be turned only once it is whole."""
    held: list[Delta] = []
    async with aclosing(events) as batches:
        async for batch in batches:
            passed: list[ChatEvent] = []
            for event in batch:
                if isinstance(event, Finished):
                    passed += _ending(fitting, joined_calls(held), event)
                elif isinstance(event, Delta) and event.tool_calls:
                    held.append(event)
                    passed.append(replace(event, tool_calls=()))
                else:
                    passed.append(event)
            yield passed


def _ending(fitting: Fitting, calls: list[ToolCallDelta], finished: Finished) -> list[ChatEvent]:
    events: list[ChatEvent] = []
    for delta in calls:
        try:
            call = fitting.to_client(ToolCall(delta.id, delta.name, delta.arguments))
        except UnsendableError as error:
            return [Delta(f"\n\n{MARK} A call was withheld. {error}"), replace(finished, reason="stop")]
        if call:
            events.append(Delta(tool_calls=(replace(delta, name=call.name, arguments=call.arguments),)))
    return [*events, finished]

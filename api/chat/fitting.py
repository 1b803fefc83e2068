"""The stage that fits a coding agent's prompt and tools to a small model, and hands its calls back in its own form."""

import posixpath
from contextlib import aclosing
from dataclasses import dataclass, replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished, ToolCallDelta, joined_calls
from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.actors.settings import Settings
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.coaching.eligibility import is_coached
from tandem.api.conductor.conductor import Conductor
from tandem.api.facts.files import files_seen
from tandem.api.facts.results import steps_in
from tandem.api.facts.words import own_words
from tandem.api.fitting.clients import Client, client_of
from tandem.api.fitting.familiar import Bridge, UnsendableError
from tandem.api.fitting.fitted import fitted
from tandem.api.guards.notices import MARK
from tandem.api.reasoners.reasoner import Events


@dataclass(frozen=True, slots=True)
class FitClient:
    settings: Settings
    conductor: Conductor

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        client = client_of(request) if self.settings.fit_clients and not request.allowed_tools else None
        return self._run(turn, request, rest, client) if client else rest(turn, request)

    async def _run(self, turn: Turn, request: ChatRequest, rest: Rest, client: Client) -> Events:
        ration = await self.conductor.ration(turn.reasoner.other if turn.reasoner else None)
        # Full guidance describes the client's own tools, and is for a model that can bear a long prompt.
        if ration.lean and is_coached(self.settings.coaching, turn.caller, ration):
            bridge = client.bridge(request)
            request = fitted(client, bridge, request)
            turn.stands_for = bridge.stands_for
            events = _handed_back(bridge, request, rest(turn, request))
        else:
            events = rest(turn, request)
        async with aclosing(events) as batches:
            async for batch in batches:
                yield batch


async def _handed_back(bridge: Bridge, request: ChatRequest, events: Events) -> Events:
    """A call can be turned only once it is whole."""
    held: list[Delta] = []
    async with aclosing(events) as batches:
        async for batch in batches:
            passed: list[ChatEvent] = []
            for event in batch:
                if isinstance(event, Finished):
                    passed += _ending(bridge, request, joined_calls(held), event)
                elif isinstance(event, Delta) and event.tool_calls:
                    held.append(event)
                    passed.append(replace(event, tool_calls=()))
                else:
                    passed.append(event)
            yield passed


def _files_now(request: ChatRequest) -> dict[str, str]:
    """Since the user last spoke. The latest read counts even if it is cut or has failed, as another would be too."""
    spoken_at = max((place for place, message in enumerate(request.messages) if own_words(message)), default=-1)
    steps = [step for step in steps_in(request) if step.place > spoken_at]
    files = files_seen(steps)
    if steps and (last := steps[-1]).read_file:
        files.setdefault(posixpath.normpath(last.read_file), "" if last.failed else last.file_text)
    return files


def _ending(bridge: Bridge, request: ChatRequest, calls: list[ToolCallDelta], finished: Finished) -> list[ChatEvent]:
    files = _files_now(request) if calls else {}
    events: list[ChatEvent] = []
    for delta in calls:
        call = ToolCall(delta.id, delta.name, delta.arguments)
        if call.name in bridge.stands_for:
            if not call.has_whole_arguments:  # it was cut
                continue
            try:
                call = bridge.to_client(call, files)
            except UnsendableError as error:
                return [Delta(f"\n\n{MARK} A call was withheld. {error}"), replace(finished, reason="stop")]
        events.append(Delta(tool_calls=(replace(delta, name=call.name, arguments=call.arguments),)))
    return [*events, finished]

"""The stage that ties a new chat's session to its first answer, by which its next turn finds it."""

from contextlib import aclosing
from dataclasses import dataclass

from tandem.actors.chat.events import Delta, Finished, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.conductor import Conductor
from tandem.api.conductor.sessions import Opening
from tandem.api.reasoners.reasoner import Events


def _as_sent_back(deltas: list[Delta]) -> ChatMessage:
    calls = tuple(ToolCall(call.id or "", call.name or "", call.arguments) for call in joined_calls(deltas))
    return ChatMessage("assistant", "".join(delta.content for delta in deltas), calls)


@dataclass(frozen=True, slots=True)
class BindOpening:
    conductor: Conductor

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.plan is None or turn.plan.opening is None:
            return rest(turn, request)
        return self._bound(rest(turn, request), turn.plan.opening)

    async def _bound(self, events: Events, opening: Opening) -> Events:
        deltas: list[Delta] = []
        async with aclosing(events):
            async for batch in events:
                deltas += [event for event in batch if isinstance(event, Delta)]
                if any(isinstance(event, Finished) for event in batch):
                    await self.conductor.answered(opening, _as_sent_back(deltas))
                yield batch

"""The stage that chooses a turn's reasoner, and has the conductor plan it."""

import time
from contextlib import aclosing
from dataclasses import dataclass

from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.conductor import Conductor
from tandem.api.reasoners.reasoner import Events, Reasoners


@dataclass(frozen=True, slots=True)
class PlanTurn:
    conductor: Conductor
    reasoners: Reasoners

    async def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        turn.reasoner = self.reasoners.choose(request, turn.model, turn.caller.backend_key)
        started_at = time.monotonic()
        # Keeps idle questions from slipping in between routing and the completion.
        with turn.reasoner.device.chat():
            turn.plan = await self.conductor.plan(
                request,
                turn.caller,
                context_tokens=turn.reasoner.context_tokens,
                is_served_model=turn.reasoner.is_served,
                documents=turn.documents,
            )
            turn.planning_ms = (time.monotonic() - started_at) * 1000
            async with aclosing(rest(turn, request)) as batches:
                async for batch in batches:
                    yield batch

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
        turn.trace.stage = "loading"
        async with self.reasoners.held(request, turn.model, turn.caller.backend_key) as reasoner:
            turn.reasoner = reasoner
            turn.trace.stage = "planning"
            started_at = time.monotonic()
            # Keeps idle questions from slipping in between routing and the completion.
            with reasoner.device.chat():
                turn.plan = await self.conductor.plan(
                    request,
                    turn.caller,
                    context_tokens=reasoner.context_tokens,
                    other=reasoner.other,
                    documents=turn.documents,
                )
                turn.trace.session = turn.plan.session or turn.trace.session
                turn.trace.stage = "between"
                turn.planning_ms = (time.monotonic() - started_at) * 1000
                async with aclosing(rest(turn, request)) as batches:
                    async for batch in batches:
                        yield batch

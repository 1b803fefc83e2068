"""The stages that fill a turn's trace: one around the whole turn, and one around each call of the model."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import TandemError
from tandem.api.chat.session_names import SessionNames
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events
from tandem.api.traces.trace import Answer, Trace
from tandem.api.traces.under_way import under_way


@contextlib.contextmanager
def _however_it_ends(answer: Answer) -> Iterator[None]:
    try:
        yield
    except TandemError as error:
        answer.error, answer.error_type = error.message, error.type
        raise
    finally:
        answer.end()


async def _watched(answer: Answer, events: Events) -> Events:
    with _however_it_ends(answer):
        async with aclosing(events) as batches:
            async for batch in batches:
                answer.take(batch)
                yield batch


def trace_attempt(turn: Turn, request: ChatRequest, rest: Rest) -> Events:
    turn.trace.asked.append(request)
    turn.trace.attempts.append(attempt := Answer())
    return _watched(attempt, rest(turn, request))


@dataclass(frozen=True, slots=True)
class TraceTurn:
    keepers: Sequence[Callable[[Trace], object]]
    _names: SessionNames = field(default_factory=SessionNames)

    async def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        trace = turn.trace
        trace.request = request
        trace.model = trace.model_name = turn.model
        trace.traceparent = turn.caller.headers.get("traceparent", "")
        trace.session = self._names.of(request, turn.caller.id)  # unless the conductor has one for it
        try:
            with under_way(trace):
                async with aclosing(_watched(trace.delivered, rest(turn, request))) as batches:
                    async for batch in batches:
                        yield batch
        finally:
            trace.profile = turn.plan.profile if turn.plan else ""
            self._names.bind(request, turn.caller.id, trace.delivered.message, trace.session)
            for keep in self.keepers:
                keep(trace)

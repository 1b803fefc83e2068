"""A chat's way through the server: planned, completed, journaled, and then shown to the helper roles."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass

from tandem.actors.chat import ChatRequest, Delta, Finished
from tandem.actors.errors import ContextLengthError, TandemError
from tandem.api.completions import Completions
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.conductor import Conductor
from tandem.api.conductor.plan import Plan
from tandem.api.journal import Journal, digest
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Events, Reasoner, Reasoners
from tandem.packages.package import estimate_tokens

_LULL_S = 0.25


@dataclass(slots=True)
class Turn:
    request: ChatRequest
    caller: Caller
    model: str
    plan: Plan | None = None  # known by the first event
    planning_ms: float = 0.0
    answer: str = ""
    finished: Finished | None = None


class Traffic:
    """Tells the helper roles when chats come and go."""

    def __init__(self) -> None:
        self.in_flight = 0
        self._ended_at = 0.0
        self.on_arrival: list[Callable[[], object]] = []
        self.on_answered: list[Callable[[Turn], object]] = []

    async def lull(self) -> None:
        """An agent's next turn often follows at once, and should not meet a helper's slice."""
        while self.in_flight or time.monotonic() - self._ended_at < _LULL_S:  # noqa: ASYNC110 - nothing waits on this
            await asyncio.sleep(_LULL_S / 2)

    def announce(self) -> None:
        """A chat or a question has arrived."""
        for listener in self.on_arrival:
            listener()

    @contextlib.contextmanager
    def counted(self, turn: Turn) -> Iterator[None]:
        self.in_flight += 1
        self.announce()
        try:
            yield
        finally:
            self.in_flight -= 1
            self._ended_at = time.monotonic()
        if turn.finished and turn.plan and turn.plan.session:
            for observer in self.on_answered:
                observer(turn)


@dataclass(frozen=True, slots=True)
class Turns:
    conductor: Conductor
    reasoners: Reasoners
    completions: Completions
    blocks: MemoryExtractor
    journal: Journal
    metrics: Metrics

    async def run(self, turn: Turn) -> Events:
        reasoner = self.reasoners.choose(turn.request, turn.model, turn.caller.backend_key)
        started_at, outcome = time.monotonic(), "cancelled"
        try:
            with reasoner.device.chat():  # keeps idle questions from slipping in between routing and the completion
                plan = turn.plan = await self.conductor.plan(turn.request, turn.caller)
                turn.planning_ms = (time.monotonic() - started_at) * 1000
                events = self._within_context(turn, plan, reasoner)
                if not (plan.shadow or plan.side_request or plan.profile == "raw" or turn.request.response_schema):
                    events = self.blocks.filtered(events, plan, turn.request)
                async with aclosing(events):
                    async for batch in events:
                        turn.answer += "".join(event.content for event in batch if isinstance(event, Delta))
                        if batch and isinstance(batch[-1], Finished):
                            turn.finished, outcome = batch[-1], batch[-1].reason
                        yield batch
        except TandemError as error:
            outcome = f"error: {error.code or error.type}"[:80]
            raise
        finally:
            if turn.plan:
                self._record(turn, turn.plan, reasoner.name, outcome, started_at)

    async def _within_context(self, turn: Turn, plan: Plan, reasoner: Reasoner) -> Events:
        """A prompt is refused before its first event, so it can be tried again with fewer notes."""
        attempts = [plan]
        if plan.guided and plan.notes:
            attempts += [plan.with_first_notes(count) for count in reversed(range(len(plan.notes)))]
        for attempt in attempts:
            turn.plan = attempt
            try:
                async with aclosing(self.completions.run(reasoner, attempt.apply(turn.request))) as batches:
                    async for batch in batches:
                        yield batch
                return
            except ContextLengthError:
                if attempt is attempts[-1]:
                    raise

    def _record(self, turn: Turn, plan: Plan, reasoner: str, outcome: str, started_at: float) -> None:
        self.metrics.turns.labels(plan.profile, plan.turn_class or "none").inc()
        if plan.session:
            self.metrics.planning.labels("tool" if plan.tool_turn else "message").observe(turn.planning_ms / 1000)
        for name in plan.packages if plan.guided else ():
            self.metrics.packages.labels(self.conductor.bounded_label(name)).inc()
        usage, last = turn.finished and turn.finished.usage, turn.request.messages[-1].text
        self.journal.write(
            "turn",
            **{
                key: value
                for key, value in plan.explained().items()
                if key not in ("note", "live", "left_out", "tools")
            },
            shadow_stages=plan.choice.shadows,
            session=plan.session,
            tool_turn=plan.tool_turn,
            message_hash=digest(turn.request.messages[-1].hashed_text),
            message_chars=len(last),
            note_tokens=estimate_tokens(plan.note),
            reasoner=reasoner,
            outcome=outcome,
            planning_ms=round(turn.planning_ms, 2),
            ms=round((time.monotonic() - started_at) * 1000),
            **{f"{kind}_tokens": getattr(usage, f"{kind}_tokens", None) for kind in ("prompt", "cached", "completion")},
        )

"""The stage that keeps a turn's answer, and leaves its journal row and metrics however it ends."""

import asyncio
import logging
import time
from contextlib import aclosing
from dataclasses import dataclass, field

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.conductor import Conductor
from tandem.api.conductor.plan import Plan
from tandem.api.journal import Journal, digest
from tandem.api.metrics import Metrics
from tandem.api.reading.actions import is_long
from tandem.api.reading.results import Step, latest_steps
from tandem.api.reasoners.reasoner import Events
from tandem.packages.package import estimate_tokens

log = logging.getLogger(__name__)

_WARN_EVERY_S = 60
_NOT_JOURNALED = ("note", "live", "left_out", "tools")


def _token_counts(finished: Finished | None) -> Json:
    usage = finished and finished.usage
    return {
        "prompt_tokens": usage and usage.prompt_tokens,
        "cached_tokens": usage and usage.cached_tokens,
        "completion_tokens": usage and usage.completion_tokens,
    }


def journaled_results(turn: Turn, steps: list[Step]) -> list[Json]:
    names = turn.tool_names(step.call for step in steps)
    return [
        {"tool": name, "ok": not one.failed, "outcome": one.outcome} for name, one in zip(names, steps, strict=False)
    ]


def _problem(turn: Turn) -> str:
    """A backend's own words may quote the prompt, so those are in the trace alone."""
    error = turn.trace.delivered.error
    if not error or not turn.reasoner or turn.reasoner.is_local or error.startswith("The backend"):
        return error.partition(": ")[0][:300]
    return f"{turn.reasoner.name} refused the request, or failed on it."


@dataclass(frozen=True, slots=True)
class RecordTurn:
    conductor: Conductor
    journal: Journal
    metrics: Metrics
    _quiet_until: dict[str, float] = field(default_factory=dict, init=False)

    async def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        started_at = time.monotonic()
        outcome = "cancelled"
        steps = latest_steps(request)
        if is_long(step.call for step in steps):  # later stages find these lines read
            await asyncio.to_thread(lambda: [step.line for step in steps])
        try:
            async with aclosing(rest(turn, request)) as batches:
                async for batch in batches:
                    for event in batch:
                        if isinstance(event, Finished):
                            turn.finished = event
                            outcome = event.reason
                    yield batch
        except TandemError as error:
            outcome = f"error: {error.code or error.type}"[:80]
            raise
        finally:
            turn.answer = turn.trace.delivered.message.text
            if turn.plan:
                self._count(turn, turn.plan)
                self._write_row(turn, turn.plan, journaled_results(turn, steps), outcome, time.monotonic() - started_at)

    def _count(self, turn: Turn, plan: Plan) -> None:
        self.metrics.turns.labels(plan.profile, plan.turn_class or "none").inc()
        if plan.session:
            kind = "tool" if plan.tool_turn else "message"
            self.metrics.planning.labels(kind).observe(turn.planning_ms / 1000)
        for part, reason in plan.fallbacks.items():
            self.metrics.fallbacks.labels(part).inc()
            if time.monotonic() >= self._quiet_until.get(part, 0):
                self._quiet_until[part] = time.monotonic() + _WARN_EVERY_S
                log.warning("A turn was planned without the %s. %s", part, reason)
        if plan.guided:
            for name in plan.packages:
                self.metrics.packages.labels(self.conductor.bounded_label(name)).inc()

    def _write_row(self, turn: Turn, plan: Plan, results: list[Json], outcome: str, took_s: float) -> None:
        explained = {key: value for key, value in plan.explained().items() if key not in _NOT_JOURNALED}
        last = turn.request.messages[-1]
        self.journal.write(
            "turn",
            **explained,
            shadow_stages=plan.choice.shadows,
            session=turn.trace.session,
            turn=turn.trace.id,
            model=turn.trace.model_name,
            tool_turn=last.role == "tool",
            results=results,
            calls=turn.tool_names(turn.trace.delivered.message.tool_calls),
            problem=_problem(turn),
            message_hash=digest(last.hashed_text),
            message_chars=len(last.text),
            note_tokens=estimate_tokens(plan.note),
            reasoner=turn.reasoner and turn.reasoner.name,
            guards=turn.guards,
            hosted_tools_left_out=list(turn.request.hosted_tools),
            outcome=outcome,
            planning_ms=round(turn.planning_ms, 2),
            ms=round(took_s * 1000),
            **_token_counts(turn.finished),
        )

"""Runs the calls of a worker's own tools, each at most once, and records them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from tandem.actors.actor import in_background
from tandem.actors.chat.request import ChatMessage, ToolCall
from tandem.actors.errors import TandemError
from tandem.actors.messages.worker import BlockResult, RunBlock
from tandem.api.journal import Journal, arguments_digest
from tandem.api.metrics import Metrics
from tandem.api.workers.processes import Processes
from tandem.api.workers.run import Run

Delegate = Callable[[Run, ToolCall], Awaitable[BlockResult]]

_NOT_RUN = "Error: the turn was interrupted before this call, so it did not run."
_INTERRUPTED = "Error: the turn was interrupted during this call. It may have run: check before you call it again."


def _identity(call: ToolCall) -> tuple[str, str]:
    return call.name, arguments_digest(call.arguments)


def results_by_call(steps: Sequence[ChatMessage]) -> dict[tuple[str, str], str]:
    answered = [step for step in steps if step.role == "tool" and step.text != _NOT_RUN]
    results = {step.tool_call_id: step.text for step in answered}
    calls = [call for step in steps for call in step.tool_calls]
    return {_identity(call): results[call.id] for call in calls if call.id in results}


async def _keep_result(run: Run, place: int, text: str) -> None:
    run.steps[place] = replace(run.steps[place], text=text)
    if run.hidden:
        await run.hidden.keep_unfinished(run.steps)


@dataclass(frozen=True, slots=True)
class Calls:
    processes: Processes
    journal: Journal
    metrics: Metrics
    # By history, a call whose client has left.
    _abandoned: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    async def wait_for_abandoned(self, key: str) -> None:
        if running := self._abandoned.get(key):
            await asyncio.wait([running])

    async def run(self, run: Run, calls: Sequence[ToolCall], delegate: Delegate) -> None:
        """Adds a result to the run's steps for each call."""
        first = len(run.steps)
        run.steps += [ChatMessage("tool", _NOT_RUN, tool_call_id=call.id) for call in calls]
        for place, call in enumerate(calls, start=first):
            running = in_background(self._run_one(run, call, place, delegate))
            try:
                if run.is_delegation(call.name):
                    await running
                else:
                    # A block cannot be taken back, so it ends and is recorded even if the client leaves.
                    await asyncio.shield(running)
            finally:
                if run.hidden and not running.done():
                    self._watch_abandoned(run.hidden.key, running)

    def _watch_abandoned(self, key: str, running: asyncio.Task[None]) -> None:
        self._abandoned[key] = running
        running.add_done_callback(lambda _: self._abandoned.pop(key, None))

    async def _run_one(self, run: Run, call: ToolCall, place: int, delegate: Delegate) -> None:
        await _keep_result(run, place, _INTERRUPTED)
        started_at = time.monotonic()
        result = await self._result(run, call, delegate)
        self._record(run, call, result, time.monotonic() - started_at)
        await _keep_result(run, place, result.text)

    async def _result(self, run: Run, call: ToolCall, delegate: Delegate) -> BlockResult:
        earlier = run.already_run.get(_identity(call))
        if earlier is not None:
            return BlockResult(earlier, ok=True)
        if call.name not in run.own_tools:
            held = ", ".join(sorted(run.own_tools)) or "none"
            message = f"Error: you have no tool named {call.name[:80]}. Your tools: {held}."
            return BlockResult(message, ok=False)
        try:
            if run.is_delegation(call.name):
                return await delegate(run, call)
            return await self.processes.ask(run.worker.id, RunBlock(call.name, call.arguments))
        except TandemError as error:
            return BlockResult(f"Error: {error.message}", ok=False)

    def _record(self, run: Run, call: ToolCall, result: BlockResult, took_s: float) -> None:
        self.metrics.block_calls.labels("ok" if result.ok else "error").inc()
        self.metrics.block.observe(took_s)
        self.journal.write(
            "block",
            worker=run.worker.id,
            session=run.turn.trace.session,
            tool=call.name if call.name in run.own_tools else "(not held)",
            ok=result.ok,
            arguments_hash=arguments_digest(call.arguments),
            result_chars=len(result.text),
            ms=round(took_s * 1000),
        )

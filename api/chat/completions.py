"""One call of the model: takes the device, holds the reasoner to its budget, and measures it."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Reading, Usage
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import BusyError, TandemError
from tandem.api.activity import Activity, Interval
from tandem.api.chat.turn import Turn
from tandem.api.documents.live import LiveDocuments
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Events, Reasoner
from tandem.api.traces.trace import model_name

_HELD_BACK = Delta()  # a first token with nothing to show yet; it is counted here, and goes no further
_CHARS_OF_A_TOKEN = 4
_MAX_CHARS_OF_ONE_TOKEN = 12


def _has_output(batch: list[ChatEvent]) -> bool:
    return any(isinstance(event, Delta | Finished) for event in batch)


def _estimated_tokens(delta: Delta) -> int:
    """Most backends send one token in each piece, but a piece may hold any number."""
    chars = len(delta.content) + len(delta.reasoning) + sum(len(call.arguments) for call in delta.tool_calls)
    return chars // _CHARS_OF_A_TOKEN if chars > _MAX_CHARS_OF_ONE_TOKEN else 1


def _outcome(finished: Finished) -> str:
    """A backend may give any reason, and a metric's labels must be few."""
    if finished.reason in ("length", "tool_calls"):
        return finished.reason
    return "stop"


class Completions:
    def __init__(self, documents: LiveDocuments, metrics: Metrics, activity: Activity) -> None:
        self._documents = documents
        self._metrics = metrics
        self._activity = activity

    def for_turn(self, turn: Turn, request: ChatRequest) -> Events:
        """What follows the last stage."""
        if turn.reasoner is None:
            raise ValueError("no stage has chosen the turn's reasoner")
        turn.trace.model_name = model_name(turn.model, self._documents.served_model)
        about = {"id": turn.trace.id, "model": turn.trace.model_name, "session": turn.trace.session}
        return self.run(turn.reasoner, replace(request, caller=turn.caller.id), about)

    async def run(self, reasoner: Reasoner, request: ChatRequest, about: Json | None = None) -> Events:
        """The device is free again before the last event is handed on."""
        deadline = self._first_token_deadline()
        interval = waiting = self._activity.open("waiting", about or {"model": "a helper role"})
        outcome = "cancelled"
        try:
            with reasoner.device.chat() as chat:
                await reasoner.device.complete(chat)
                if not reasoner.is_local:  # a backend may not say when it begins
                    interval = self._activity.follow(interval, "prefill")
                async with aclosing(reasoner.generate(request)) as batches:
                    while True:
                        async with asyncio.timeout_at(deadline):
                            batch = await anext(batches)
                        if interval.lane != "decode":
                            interval = self._follow_reading(interval, batch)
                        is_first_output = interval.lane != "decode" and _has_output(batch)
                        if is_first_output:
                            interval = self._activity.follow(interval, "decode")
                            self._metrics.first_token.observe(interval.start - waiting.start)
                            deadline = None
                            batch = [event for event in batch if event != _HELD_BACK]
                        else:
                            self._follow_writing(interval, batch, is_exact=reasoner.is_local)
                        batch = [event for event in batch if not isinstance(event, Reading)]
                        if batch and isinstance(batch[-1], Finished):
                            outcome = _outcome(batch[-1])
                            usage = batch[-1].usage or Usage(0, 0)
                            self._count(usage)
                            if not is_first_output:  # an answer that came all at once has no speed
                                self._measure_speed(usage, interval)
                            break
                        if batch:
                            yield batch
        except TimeoutError:
            outcome = "error"
            message = "No token came within the reasoner role's latency_budget_ms. Try again."
            raise BusyError(message) from None
        except TandemError:
            outcome = "error"
            raise
        finally:
            interval.close()
            self._metrics.completions.labels(outcome).inc()
        yield batch

    def _first_token_deadline(self) -> float | None:
        budget_ms = self._documents.current.roles.roles["reasoner"].latency_budget_ms
        if not budget_ms:
            return None
        return asyncio.get_running_loop().time() + budget_ms / 1000

    def _follow_reading(self, interval: Interval, batch: list[ChatEvent]) -> Interval:
        for event in batch:
            if isinstance(event, Reading):
                if interval.lane == "waiting":
                    interval = self._activity.follow(interval, "prefill")
                interval.about |= {"read_tokens": event.read_tokens, "prompt_tokens": event.prompt_tokens}
        return interval

    def _follow_writing(self, interval: Interval, batch: list[ChatEvent], *, is_exact: bool) -> None:
        deltas = [event for event in batch if isinstance(event, Delta)]
        interval.tokens += len(deltas) if is_exact else sum(map(_estimated_tokens, deltas))
        interval.is_estimate = not is_exact

    def _count(self, usage: Usage) -> None:
        self._metrics.tokens.labels("prompt").inc(usage.prompt_tokens)
        self._metrics.tokens.labels("cached").inc(usage.cached_tokens)
        self._metrics.tokens.labels("completion").inc(usage.completion_tokens)

    def _measure_speed(self, usage: Usage, decode: Interval) -> None:
        if not usage.completion_tokens:
            return
        decode.tokens, decode.is_estimate = usage.completion_tokens, False
        if decode.tokens > 1:
            took_s = time.monotonic() - decode.start
            self._metrics.between_tokens.observe(took_s / (decode.tokens - 1))

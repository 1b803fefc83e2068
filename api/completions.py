"""Runs one completion on its reasoner: takes the device, holds it to the reasoner's budget, and measures it."""

import asyncio
import time
from contextlib import aclosing

from tandem.actors.chat import ChatRequest, Delta, Finished
from tandem.actors.errors import BusyError, TandemError
from tandem.api.activity import Activity
from tandem.api.documents.live import LiveDocuments
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Events, Reasoner

_OUTCOMES = ("stop", "length", "tool_calls")


class Completions:
    def __init__(self, documents: LiveDocuments, metrics: Metrics, activity: Activity) -> None:
        self._documents, self._metrics, self._activity = documents, metrics, activity

    async def run(self, reasoner: Reasoner, request: ChatRequest) -> Events:
        """The device is free again before the last event is handed on."""
        budget_ms = self._documents.current.roles.roles["reasoner"].latency_budget_ms
        started_at, outcome, last = time.monotonic(), "cancelled", []
        span = self._activity.open("prefill")
        try:
            with reasoner.device.chat() as chat:
                await reasoner.device.complete(chat)
                async with aclosing(reasoner.generate(request)) as batches:
                    while not last:
                        waiting = budget_ms and span.lane == "prefill"
                        async with asyncio.timeout(started_at + budget_ms / 1000 - time.monotonic() if waiting and budget_ms else None):
                            batch = await anext(batches)
                        if span.lane == "prefill" and any(isinstance(event, Delta | Finished) for event in batch):
                            span.close()
                            span = self._activity.open("decode")
                            self._metrics.first_token.observe(span.start - started_at)
                        if batch and isinstance(finished := batch[-1], Finished):
                            last = batch
                        else:
                            yield batch
            outcome = finished.reason if finished.reason in _OUTCOMES else "stop"
            if usage := finished.usage:
                span.tokens = usage.completion_tokens
                for kind in ("prompt", "cached", "completion"):
                    self._metrics.tokens.labels(kind).inc(getattr(usage, f"{kind}_tokens"))
                if span.tokens > 1:
                    self._metrics.between_tokens.observe((time.monotonic() - span.start) / (span.tokens - 1))
        except TimeoutError:
            outcome = "error"
            raise BusyError("No token came within the reasoner role's latency_budget_ms. Try again.") from None
        except TandemError:
            outcome = "error"
            raise
        finally:
            span.close()
            self._metrics.completions.labels(outcome).inc()
        yield last

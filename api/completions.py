"""Runs one completion on its reasoner: takes the device, holds it to the reasoner's budget, and measures it."""

import asyncio
import time
from contextlib import aclosing

from tandem.actors.chat import ChatRequest, Delta, Finished, Usage
from tandem.actors.errors import BusyError, TandemError
from tandem.api.activity import Activity, Interval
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
        first_token_by = asyncio.get_running_loop().time() + budget_ms / 1000 if budget_ms else None
        prefill = interval = self._activity.open("prefill")
        outcome = "cancelled"
        try:
            with reasoner.device.chat() as chat:
                await reasoner.device.complete(chat)
                async with aclosing(reasoner.generate(request)) as batches:
                    while True:
                        async with asyncio.timeout_at(first_token_by if interval is prefill else None):
                            batch = await anext(batches)
                        if interval is prefill and any(isinstance(event, Delta | Finished) for event in batch):
                            prefill.close()
                            interval = self._activity.open("decode")
                            self._metrics.first_token.observe(interval.start - prefill.start)
                        if batch and isinstance(batch[-1], Finished):
                            outcome = batch[-1].reason if batch[-1].reason in _OUTCOMES else "stop"
                            self._count(batch[-1].usage or Usage(0, 0), interval)
                            break
                        yield batch
        except TimeoutError:
            outcome = "error"
            raise BusyError("No token came within the reasoner role's latency_budget_ms. Try again.") from None
        except TandemError:
            outcome = "error"
            raise
        finally:
            interval.close()
            self._metrics.completions.labels(outcome).inc()
        yield batch

    def _count(self, usage: Usage, decode: Interval) -> None:
        decode.tokens = usage.completion_tokens
        for kind in ("prompt", "cached", "completion"):
            self._metrics.tokens.labels(kind).inc(getattr(usage, f"{kind}_tokens"))
        if decode.tokens > 1:
            self._metrics.between_tokens.observe((time.monotonic() - decode.start) / (decode.tokens - 1))

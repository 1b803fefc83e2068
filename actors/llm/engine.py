"""The decode loop's step: schedule, run, post-process."""

import logging
import time
from itertools import islice

from tandem.actors.chat import ChatEvent
from tandem.actors.errors import FailedError, TandemError
from tandem.actors.llm.generation import Generation
from tandem.actors.llm.model import Model
from tandem.actors.llm.runner import Span
from tandem.actors.llm.sampler import Logits
from tandem.actors.llm.scheduler import Scheduler, Sequence
from tandem.actors.messages.llm import EngineStats

log = logging.getLogger(__name__)

Output = tuple[str, list[ChatEvent] | TandemError]

_PROGRESS_EVERY_S = 5.0
_ROWS_WITH_GUESSES = 18
_STREAMS_WITH_GUESSES = 3


class Engine:
    def __init__(self, model: Model, *, batch_size: int, chunk_tokens: int | None = None) -> None:
        self._runner = model.runner
        self._scheduler = Scheduler(
            model.runner,
            budget_bytes=model.cache_bytes,
            batch_size=batch_size,
            # A step is also how long a disconnect or another chat's next token waits.
            chunk_tokens=chunk_tokens or (96 if model.info.device == "cpu" else 2048),
        )
        self._generations: dict[str, Generation] = {}
        self._reported_at: dict[str, float] = {}
        self._steps = 0

    @property
    def busy(self) -> bool:
        return bool(self._generations)

    def stats(self) -> EngineStats:
        s = self._scheduler
        return EngineStats(len(s.running), len(s.waiting), s.used_bytes, s.budget_bytes, self._steps)

    def add(self, generation: Generation) -> None:
        self._generations[generation.sequence.id] = generation
        self._reported_at[generation.sequence.id] = time.monotonic()
        self._scheduler.add(generation.sequence)

    def remove(self, request_id: str, *, keep_cache: bool = True) -> None:
        if generation := self._generations.pop(request_id, None):
            del self._reported_at[request_id]
            self._scheduler.finish(generation.sequence, keep_cache=keep_cache)

    def step(self) -> list[Output]:
        self._steps += 1
        try:
            batch = self._scheduler.schedule()
            guesses = self._guesses(batch)
            spans = [
                Span(s.state, s.tokens[s.computed : s.computed + n] + guess, int(n == s.pending) + len(guess))
                for (s, n), guess in zip(batch, guesses, strict=True)
            ]
            rows = iter(self._runner.run(spans).cpu().numpy())
        except Exception as error:
            return self._fail([s.id for s in self._scheduler.running] or list(self._generations), error)
        outputs: list[Output] = []
        for (sequence, count), guess in zip(batch, guesses, strict=True):
            self._scheduler.advance(sequence, count)
            if sequence.pending:
                self._report_progress(sequence)
                continue
            generation = self._generations[sequence.id]
            try:
                outputs.append((sequence.id, self._advance(generation, guess, list(islice(rows, 1 + len(guess))))))
            except Exception as error:
                outputs += self._fail([sequence.id], error)
            if generation.finished:
                self.remove(sequence.id)
        return outputs

    def _guesses(self, batch: list[tuple[Sequence, int]]) -> list[list[int]]:
        """Guesses use the arithmetic that a step leaves idle while it reads the weights; a busy step has none."""
        each = _ROWS_WITH_GUESSES // len(batch) - 1
        if not self._runner.can_rewind or len(batch) > _STREAMS_WITH_GUESSES or any(s.pending > 1 for s, _ in batch):
            return [[] for _ in batch]
        return [self._generations[s.id].lookup.guess(s.tokens, each) for s, _ in batch]

    def _advance(self, generation: Generation, guess: list[int], rows: list[Logits]) -> list[ChatEvent]:
        sequence, events, accepted = generation.sequence, generation.advance(rows[0]), 0
        while accepted < len(guess) and not generation.finished and sequence.tokens[-1] == guess[accepted]:
            accepted += 1
            self._scheduler.advance(sequence, 1)
            events += generation.advance(rows[accepted])
        generation.lookup.learn(len(guess), accepted)
        if accepted < len(guess):
            self._runner.rewind(sequence.state, sequence.computed)
        return events

    def _fail(self, request_ids: list[str], error: Exception) -> list[Output]:
        """The states may be half written, so none is kept. The engine goes on with the next request."""
        if not isinstance(error, TandemError):
            log.error("A step failed", exc_info=error)
            error = FailedError(f"The model failed on this request ({type(error).__name__}); see the server's log.")
        for request_id in request_ids:
            self.remove(request_id, keep_cache=False)
        return [(request_id, error) for request_id in request_ids]

    def _report_progress(self, sequence: Sequence) -> None:
        if time.monotonic() - self._reported_at[sequence.id] >= _PROGRESS_EVERY_S:
            self._reported_at[sequence.id] = time.monotonic()
            log.info("Reading a long prompt: %d of %d tokens", sequence.computed, len(sequence.tokens))

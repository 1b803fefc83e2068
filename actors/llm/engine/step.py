"""The decode loop's step: schedule, run, post-process."""

import logging
import time
from collections.abc import Callable

from tandem.actors.chat.events import ChatEvent, Reading
from tandem.actors.errors import FailedError, TandemError
from tandem.actors.llm.cache.disk_cache import DiskCache
from tandem.actors.llm.cache.kv_store import KvStore
from tandem.actors.llm.cache.prefix_cache import PrefixCache
from tandem.actors.llm.cache.recurrent_disk_cache import RecurrentDiskCache
from tandem.actors.llm.cache.sequence import Sequence
from tandem.actors.llm.engine.drafts import EarlierAnswers
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.scheduled import Scheduled, write_tokens
from tandem.actors.llm.engine.scheduler import Scheduler
from tandem.actors.llm.runners.kv_states import KvStates
from tandem.actors.llm.runners.native import NativeRunner
from tandem.actors.llm.runners.paged import PagedRunner
from tandem.actors.llm.sampling.device_logits import DeviceLogits
from tandem.actors.llm.sampling.step_logits import HostLogits, StepLogits
from tandem.actors.messages.llm import EngineStats

log = logging.getLogger(__name__)

Output = tuple[str, list[ChatEvent] | TandemError]

# A step is also how long a disconnect or another chat's next token waits.
_CPU_CHUNK_TOKENS = 96
_LONE_CHUNK_TOKENS = 240  # where no other chat runs
_EXPERTS_CHUNK_TOKENS = 384  # with fewer, an expert has too few rows to be worth reading
_GPU_CHUNK_TOKENS = 2048
_PROGRESS_EVERY_S = 5.0
_MAX_ROWS_WITH_DRAFTS = 18
_MAX_STREAMS_WITH_DRAFTS = 3


def _store_for(model: Model) -> KvStore:
    """transformers' own caches have no form to be stored in, and stay in memory."""
    runner = model.runner
    if model.disk and isinstance(runner, KvStates) and runner.can_rewind:
        return DiskCache(runner, model.disk, model.cache_identity)
    if model.disk and isinstance(runner, NativeRunner):
        return RecurrentDiskCache(runner, model.disk, model.cache_identity)
    return PrefixCache(runner)


class Engine:
    def __init__(self, model: Model, *, batch_size: int, chunk_tokens: int | None = None) -> None:
        lone_chunk_tokens = 0
        if chunk_tokens is None:
            lone_chunk_tokens = _EXPERTS_CHUNK_TOKENS if model.has_experts else _LONE_CHUNK_TOKENS
            chunk_tokens = _CPU_CHUNK_TOKENS if model.info.device == "cpu" else _GPU_CHUNK_TOKENS
        self._runner = model.runner
        self._step_logits = DeviceLogits if isinstance(model.runner, PagedRunner) else HostLogits
        self._scheduler = Scheduler(
            model.runner,
            store=_store_for(model),
            budget_bytes=model.cache_bytes,
            batch_size=batch_size,
            chunk_tokens=chunk_tokens,
            lone_chunk_tokens=lone_chunk_tokens,
            long_rope_switch=model.long_rope_switch,
        )
        self._generations: dict[str, Generation] = {}
        self._reported_at: dict[str, float] = {}
        self._earlier_answers = EarlierAnswers()
        self._steps = 0
        self.on_reading: Callable[[str, Reading], object] = lambda *_: None

    @property
    def busy(self) -> bool:
        return bool(self._generations)

    def stats(self) -> EngineStats:
        return EngineStats(
            running=len(self._scheduler.running),
            waiting=len(self._scheduler.waiting),
            cache_bytes=self._scheduler.used_bytes,
            cache_budget_bytes=self._scheduler.budget_bytes,
            steps=self._steps,
        )

    def add(self, generation: Generation) -> None:
        self._generations[generation.sequence.id] = generation
        self._reported_at[generation.sequence.id] = time.monotonic()
        generation.drafter.draw_on(self._earlier_answers.of(generation.sequence.caller))
        self._scheduler.add(generation.sequence)

    def remove(self, request_id: str, *, keep_cache: bool = True) -> None:
        if generation := self._generations.pop(request_id, None):
            del self._reported_at[request_id]
            self._scheduler.finish(generation.sequence, keep_cache=keep_cache)

    def step(self) -> list[Output]:
        try:
            batch = self._schedule()
            self._announce_reading(batch)
            if failures := self._encode_images(batch):
                return failures
            logits = self._run(batch)
            for item in batch:
                with item.failing_alone():
                    self._scheduler.advance(item.generation.sequence, item.count)
            write_tokens(batch, logits)
        except Exception as error:
            return self._fail(self._scheduler.running or self._scheduler.waiting[:1], error)
        return self._post_process(batch)

    def _schedule(self) -> list[Scheduled]:
        batch = [Scheduled(self._generations[sequence.id], count) for sequence, count in self._scheduler.schedule()]
        batch.sort(key=lambda item: item.is_prompt)
        if self._may_speculate(batch):
            for item in batch:
                item.draft = item.generation.draft(_MAX_ROWS_WITH_DRAFTS // len(batch) - 1)
        return batch

    def _announce_reading(self, batch: list[Scheduled]) -> None:
        for sequence in (item.generation.sequence for item in batch):
            if sequence.computed < sequence.history_length:
                self.on_reading(sequence.id, Reading(sequence.computed, len(sequence.tokens)))

    def _may_speculate(self, batch: list[Scheduled]) -> bool:
        """Drafts use the arithmetic that a step leaves idle while it reads the weights; a busy step has none."""
        all_sample = all(item.count == item.generation.sequence.pending for item in batch)
        if not self._runner.can_rewind or not all_sample or len(batch) > _MAX_STREAMS_WITH_DRAFTS:
            return False
        return self._scheduler.make_room_for_drafts(_MAX_ROWS_WITH_DRAFTS)

    def _encode_images(self, batch: list[Scheduled]) -> list[Output]:
        """Before the shared pass, so that an image that cannot be encoded fails only its own chat."""
        failures: list[Output] = []
        for item in batch:
            sequence = item.generation.sequence
            try:
                for image in sequence.images:
                    if image.places[0] < sequence.computed + item.count and sequence.computed <= image.places[-1]:
                        image.features()
            except Exception as error:
                failures += self._fail([sequence], error)
        return failures

    def _run(self, batch: list[Scheduled]) -> StepLogits:
        self._steps += 1
        spans = [item.span() for item in batch]
        row = 0
        for item, span in zip(batch, spans, strict=True):
            item.first_row = row if span.logit_rows else None
            row += span.logit_rows
        return self._step_logits(self._runner.run(spans))

    def _post_process(self, batch: list[Scheduled]) -> list[Output]:
        outputs: list[Output] = []
        for item in batch:
            sequence = item.generation.sequence
            if item.draft and not item.error:
                with item.failing_alone():
                    self._settle_draft(item)
            if item.error:
                outputs += self._fail([sequence], item.error)
            elif item.first_row is None:
                self._report_progress(sequence)
            else:
                outputs.append((sequence.id, item.events))
            if item.generation.finished:
                self._earlier_answers.add(sequence.caller, sequence.tokens, item.generation.prompt_length)
                self.remove(sequence.id)
        return outputs

    def _settle_draft(self, item: Scheduled) -> None:
        sequence = item.generation.sequence
        if item.accepted:
            self._scheduler.advance(sequence, item.accepted)
        if item.accepted < len(item.draft):
            self._runner.rewind(sequence.state, sequence.computed)

    def _fail(self, sequences: list[Sequence], error: Exception) -> list[Output]:
        """The states may be half written, so none is kept. The engine goes on with the next request."""
        if not isinstance(error, TandemError):
            log.error("A step failed", exc_info=error)
            cause = type(error).__name__
            error = FailedError(f"The model failed on this request ({cause}); see the server's log.")
        request_ids = [sequence.id for sequence in sequences]
        for request_id in request_ids:
            self.remove(request_id, keep_cache=False)
        return [(request_id, error) for request_id in request_ids]

    def _report_progress(self, sequence: Sequence) -> None:
        now = time.monotonic()
        if now - self._reported_at[sequence.id] >= _PROGRESS_EVERY_S:
            self._reported_at[sequence.id] = now
            log.info("Reading a long prompt: %d of %d tokens", sequence.computed, len(sequence.tokens))

"""The LLM actor's mailbox."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncGenerator, Mapping

from tandem.actors.actor import Actor, Pulse, handles
from tandem.actors.chat.events import Accepted, ChatEvent, Finished, Reading
from tandem.actors.devices import report_memory
from tandem.actors.errors import BusyError, TandemError
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.first_token import FirstTokenDecider
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.step import Output
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.loading.gate_process import run_gate
from tandem.actors.llm.loop import DecodeLoop, Park
from tandem.actors.messages.decider import Answers, DropJob, RunSlice
from tandem.actors.messages.llm import (
    Cancel,
    CancelAll,
    CountPrompt,
    CountTokens,
    EngineStats,
    Generate,
    Hold,
    PassGate,
    ReadStats,
    Resume,
)
from tandem.actors.messages.model import EstimateClaim, Load, Memory, ModelInfo, ReportMemory
from tandem.actors.settings import Settings
from tandem.actors.slices import Slicer

# llguidance follows a schema's references by recursion. Only the pages that are used take memory.
_STACK_BYTES = 256 * 2**20

_Outbox = asyncio.Queue[list[ChatEvent] | TandemError | None]  # None: cancelled


async def _gathered(outbox: _Outbox) -> list[ChatEvent]:
    """Waits for one event, and takes all that are there. Nothing: the request is cancelled."""
    events: list[ChatEvent] = []
    while not events or not outbox.empty():
        item = await outbox.get()
        if item is None:
            return []
        if isinstance(item, TandemError):
            raise item
        events += item
    return events


class LlmActor(Actor):
    """Owns the weights and the KV caches. Its death fails the completions in flight, and empties the prefix cache."""

    _model: Model
    _loop: DecodeLoop
    _slicer: Slicer

    def __init__(self, name: str, settings: Settings, yielded_bytes: Mapping[str, int]) -> None:
        """Only a cluster's other machines download: the driver has done so here."""
        self._settings = settings
        self._checkpoint = Checkpoint(
            name, model_folder(settings.model or name, download=bool(settings.ray_address)), settings, yielded_bytes
        )
        self._outboxes: dict[str, _Outbox] = {}
        self._cancelled_early: deque[str] = deque(maxlen=1024)  # a Cancel may overtake its Generate
        self._is_loaded = False
        threading.stack_size(_STACK_BYTES)

    def pulse(self) -> Pulse:
        if not self._is_loaded:
            return Pulse()
        return Pulse(max(self._loop.step_s, self._slicer.step_s), is_broken=self._loop.has_failed)

    @handles(EstimateClaim)
    async def estimate_claim(self, _: EstimateClaim) -> int:
        return self._checkpoint.claim_bytes

    @handles(ReportMemory)
    async def report_memory(self, _: ReportMemory) -> Memory:
        return report_memory(self._checkpoint.device)

    @handles(Load)
    async def load(self, _: Load) -> ModelInfo:
        call = asyncio.get_running_loop().call_soon_threadsafe
        self._loop = DecodeLoop(self._checkpoint, self._settings.batch_size, lambda out: call(self._deliver, out))
        self._loop.start()
        self._model = await asyncio.wrap_future(self._loop.loaded)
        self._slicer = Slicer(FirstTokenDecider(self._model).decide)
        self._is_loaded = True
        return self._model.info

    @handles(PassGate)
    async def pass_gate(self, _: PassGate) -> bool | None:
        weights = self._checkpoint.weights
        await run_gate(weights.name, weights.folder, self._settings)
        return self._checkpoint.gate_verdict()

    @handles(Generate)
    async def generate(self, message: Generate) -> AsyncGenerator[list[ChatEvent], None]:
        if message.id in self._cancelled_early:
            return
        limit = self._settings.batch_size + self._settings.queue_size
        if len(self._outboxes) >= limit:
            raise BusyError(f"The model already has {limit} requests. Try again shortly, or raise TANDEM_QUEUE_SIZE.")
        outbox = self._outboxes[message.id] = _Outbox()
        try:
            generation = await asyncio.to_thread(Generation, message.id, message.request, self._model)
            self._loop.inbox.put(generation)
            yield [Accepted(input_tokens=generation.prompt_length, sent=generation.prompt_text)]
            while events := await _gathered(outbox):
                if wanted := [event for event in events if message.with_progress or not isinstance(event, Reading)]:
                    yield wanted
                if isinstance(events[-1], Finished):
                    return
        finally:
            del self._outboxes[message.id]
            self._loop.inbox.put(Cancel(message.id))

    @handles(Cancel)
    async def cancel(self, message: Cancel) -> None:
        if message.id in self._outboxes:
            self._outboxes[message.id].put_nowait(None)
        else:
            self._cancelled_early.append(message.id)

    @handles(CancelAll)
    async def cancel_all(self, _: CancelAll) -> None:
        for request_id, outbox in self._outboxes.items():
            outbox.put_nowait(None)
            self._loop.inbox.put(Cancel(request_id))

    @handles(Hold)
    async def hold(self, message: Hold) -> None:
        parked = asyncio.Event()
        call = asyncio.get_running_loop().call_soon_threadsafe
        self._loop.inbox.put(Park(message, lambda: call(parked.set)))
        await parked.wait()

    @handles(Resume)
    async def resume(self, message: Resume) -> None:
        self._loop.inbox.put(message)

    @handles(ReadStats)
    async def read_stats(self, _: ReadStats) -> EngineStats:
        return self._loop.stats

    @handles(CountTokens)
    async def count_tokens(self, message: CountTokens) -> list[int]:
        vocabulary = self._model.vocabulary
        return await asyncio.to_thread(lambda: [len(vocabulary.encode(vocabulary.escape(t))) for t in message.texts])

    @handles(CountPrompt)
    async def count_prompt(self, message: CountPrompt) -> int:
        return await asyncio.to_thread(self._model.template.count, message.request)

    @handles(RunSlice)
    async def run_slice(self, message: RunSlice) -> Answers | None:
        return await self._slicer.run(message)

    @handles(DropJob)
    async def drop_job(self, message: DropJob) -> None:
        self._slicer.drop(message.id)

    def _deliver(self, outputs: list[Output]) -> None:
        for request_id, item in outputs:
            if item and request_id in self._outboxes:
                self._outboxes[request_id].put_nowait(item)

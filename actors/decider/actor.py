"""A decider actor's mailbox."""

import asyncio
from typing import Protocol

import torch

from tandem.actors.actor import Actor, Pulse, handles
from tandem.actors.decider.embedder import Embedder
from tandem.actors.devices import choose_device, report_memory, use_all_cores
from tandem.actors.errors import StartupError, first_line
from tandem.actors.hub import decider_folder, multilingual_folder, weight_files
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.decider import Answers, DropJob, Job, RunSlice
from tandem.actors.messages.model import EstimateClaim, Load, Memory, ModelInfo, ReportMemory
from tandem.actors.settings import GIB, MINILM, Settings
from tandem.actors.slices import Slicer

_WORKING_BYTES = GIB * 3 // 4  # the interpreter, torch, and the activations of a few paused jobs
_PEAK_PER_FILE_BYTE = 3  # 16-bit weights are widened to fp32 while the file is still mapped


class Decider(Protocol):
    info: ModelInfo

    def decide(self, job: Job) -> Answers: ...


class DeciderActor(Actor):
    """Owns one decision model. Its death fails the questions that it had begun.

    Being a process of its own, it has its own CUDA memory pool, and all of that is returned when it is unloaded.
    """

    def __init__(self, name: str, settings: Settings, retriever: LocalModel | None = None) -> None:
        self._retriever = retriever
        folder = retriever.path if retriever else decider_folder(name, settings)
        self._slicer = Slicer(self._decide)
        self._name = name
        self._folder = folder
        self._settings = settings
        # MiniLM takes milliseconds on a CPU, less than a CUDA context is worth.
        self._device = choose_device("cpu" if name == MINILM else settings.device)
        self._weights = weight_files(folder)
        if not self._weights:
            raise StartupError(f"{folder} has no model.safetensors, so it is not a decision model's folder.")

    def pulse(self) -> Pulse:
        return Pulse(self._slicer.step_s)

    @handles(EstimateClaim)
    async def estimate_claim(self, _: EstimateClaim) -> int:
        return sum(file.stat().st_size for file in self._weights) * _PEAK_PER_FILE_BYTE + _WORKING_BYTES

    @handles(ReportMemory)
    async def report_memory(self, _: ReportMemory) -> Memory:
        return report_memory(self._device)

    @handles(Load)
    async def load(self, _: Load) -> ModelInfo:
        try:
            self._decider = await asyncio.to_thread(self._read)
        except Exception as error:  # each library has errors of its own
            raise StartupError(f"{self._folder} cannot be loaded: {first_line(error)}.") from None
        self._stream = torch.cuda.Stream() if self._device.type == "cuda" else None
        return self._decider.info

    @handles(RunSlice)
    async def run_slice(self, message: RunSlice) -> Answers | None:
        return await self._slicer.run(message)

    @handles(DropJob)
    async def drop_job(self, message: DropJob) -> None:
        self._slicer.drop(message.id)

    def _decide(self, job: Job) -> Answers:
        use_all_cores()
        with torch.inference_mode(), torch.cuda.stream(self._stream):
            return self._decider.decide(job)

    def _read(self) -> Decider:
        # An OpenMP pool left on this thread would stop the jobs' pools from spinning.
        torch.set_num_threads(1)
        if self._name == MINILM and not self._retriever:
            multilingual = multilingual_folder(self._settings, download=False)
            return Embedder(self._name, self._folder, multilingual, self._settings.home / "cache" / "examples")
        # These libraries take seconds to import, so only the actors that need them do.
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if self._retriever:
            from tandem.actors.decider.retriever import Retriever

            return Retriever(self._retriever, self._device)
        from tandem.actors.decider.laya_model import LayaModel

        return LayaModel(self._name, self._folder, self._device, self._settings)

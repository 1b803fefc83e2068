"""The mailbox of an LLM actor that runs `llama-server`."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Mapping
from pathlib import Path

import psutil

from tandem.actors import machine, sense
from tandem.actors.actor import Actor, Pulse, handles, in_background
from tandem.actors.deadlines import PULSE_EVERY_S, SILENT_MAILBOX, SLICE_S
from tandem.actors.errors import FailedError
from tandem.actors.hub import model_folder
from tandem.actors.llama_cpp.child import Child
from tandem.actors.llama_cpp.perplexity import perplexity
from tandem.actors.llama_cpp.program import find_accelerator, needs_of, require_program
from tandem.actors.local_models.folders import projector_of
from tandem.actors.messages.llm import CancelAll, CountTokens, EngineStats, Hold, ReadStats, Resume
from tandem.actors.messages.model import EstimateClaim, Load, Memory, ModelInfo, ReportMemory
from tandem.actors.settings import GIB, Settings

log = logging.getLogger(__name__)


class LlamaCppActor(Actor):
    """Owns the process: its memory, its pauses and its health. The API actor sends it completions directly."""

    def __init__(self, name: str, settings: Settings, _yielded_bytes: Mapping[str, int]) -> None:
        self._name = name
        self._settings = settings
        self._file = model_folder(settings.model or name, download=False)
        self._program = require_program(settings)
        self._needs = needs_of(self._file, settings)
        self._accelerator = find_accelerator(self._program, settings)
        self._child = Child()
        self._is_loaded = False
        self._running = 0
        self._asked_at: float | None = None  # it answers only between two steps
        self._stopped_s = 0.0
        self._hold: tuple[int, asyncio.TimerHandle] | None = None
        self._resumed_early: int | None = None  # a Resume may overtake its Hold
        self._peak_bytes = 0

    def pulse(self) -> Pulse:
        if not self._is_loaded:
            return Pulse()
        step_s = time.monotonic() - self._asked_at if self._asked_at else 0.0
        return Pulse(step_s, is_broken=self._child.has_ended or self._stopped_s >= SILENT_MAILBOX.idle_s)

    @property
    def _card_bytes(self) -> int | None:
        """Free before the model was loaded. None where it runs in main memory."""
        return self._accelerator.free_bytes if self._accelerator else None

    @handles(EstimateClaim)
    async def estimate_claim(self, _: EstimateClaim) -> int:
        return self._claim_bytes

    @property
    def _claim_bytes(self) -> int:
        """What does not fit on a card, llama.cpp keeps in main memory."""
        if self._card_bytes is None:
            return self._needs.claim_bytes
        return max(0, min(self._needs.claim_bytes, self._card_bytes - int(self._settings.memory_floor_gib * GIB)))

    @handles(ReportMemory)
    async def report_memory(self, _: ReportMemory) -> Memory:
        if self._accelerator and self._card_bytes is not None:
            held = self._claim_bytes if self._is_loaded else 0
            return Memory(self._accelerator.kind, self._card_bytes - held, held, held)
        resident = machine.resident_bytes()
        with contextlib.suppress(psutil.Error):
            resident += self._child.process.memory_info().rss if self._child.process else 0
        self._peak_bytes = max(self._peak_bytes, resident)
        return Memory("cpu", machine.free_bytes(), resident, self._peak_bytes)

    @handles(Load)
    async def load(self, _: Load) -> ModelInfo:
        await self._child.start(self._command())
        props, listed = await self._child.ask("props"), await self._child.ask("v1/models")
        parameters = listed["data"][0]["meta"]["n_params"]
        if self._settings.max_perplexity and parameters >= sense.MIN_CHECKED_PARAMETERS:
            measured = await perplexity(self._child, [self._file, Path(self._program)], self._settings.home)
            sense.require_sense(self._name, measured, self._settings)
        self._is_loaded = True
        in_background(self._watch_steps())
        in_background(self._watch_for_a_stop())
        return ModelInfo(
            self._name,
            self._accelerator.kind if self._accelerator else "cpu",
            "as in its file",
            props["default_generation_settings"]["n_ctx"],
            runner="llama.cpp",
            sees_images=bool(props.get("modalities", {}).get("vision")),
            parameters=parameters,
            cache_bits=16,
            socket=self._child.socket,
        )

    def _command(self) -> list[str]:
        """All slots share one cache, so any chat may have the whole context."""
        options = {
            "--model": self._file,
            "--ctx-size": self._needs.context_tokens,
            "--parallel": self._settings.batch_size,
            "--cache-ram": 0,  # prompts saved there would be served to any caller
        }
        if projector := projector_of(self._file):
            options["--mmproj"] = projector
        if self._settings.device == "cpu":
            options["--device"] = "none"
        flags = [str(part) for option in options.items() for part in option]
        return [self._program, *flags, "--kv-unified", "--jinja", "--no-webui", "--offline"]

    async def _watch_steps(self) -> None:
        while not self._child.has_ended:
            self._asked_at = time.monotonic()
            with contextlib.suppress(FailedError):
                self._running = sum(slot["is_processing"] for slot in await self._child.ask("slots"))
                self._asked_at = None
            await asyncio.sleep(PULSE_EVERY_S)

    async def _watch_for_a_stop(self) -> None:
        while not self._child.has_ended:
            self._stopped_s = self._stopped_s + PULSE_EVERY_S if self._child.is_stopped and not self._hold else 0.0
            await asyncio.sleep(PULSE_EVERY_S)
        log.error("llama-server has ended")

    @handles(Hold)
    async def hold(self, message: Hold) -> None:
        """It cannot be asked to pause, so on a CPU it is stopped. A card is shared by its driver.

        A job that cannot pause is given no hold, since it may be a question to this very model.
        """
        if self._accelerator or message.lease_ms > SLICE_S * 1000:
            return
        if not self._child.process or message.number == self._resumed_early:
            return
        if self._hold:
            self._hold[1].cancel()
        self._hold = message.number, asyncio.get_running_loop().call_later(message.lease_ms / 1000, self._release)
        with contextlib.suppress(psutil.Error):
            self._child.process.suspend()

    @handles(Resume)
    async def resume(self, message: Resume) -> None:
        if self._hold and self._hold[0] == message.number:
            self._release()
        else:
            self._resumed_early = message.number

    def _release(self) -> None:
        if self._hold and self._child.process:
            self._hold[1].cancel()
            self._hold = None
            with contextlib.suppress(psutil.Error):
                self._child.process.resume()

    @handles(CancelAll)
    async def cancel_all(self, _: CancelAll) -> None:
        """The API actor's connections have closed, which ends their completions. Its pause must end too."""
        self._release()

    @handles(ReadStats)
    async def read_stats(self, _: ReadStats) -> EngineStats:
        return EngineStats(self._running, cache_budget_bytes=self._needs.cache_bytes)

    @handles(CountTokens)
    async def count_tokens(self, message: CountTokens) -> list[int]:
        bodies = ({"content": text, "parse_special": False} for text in message.texts)
        return [len((await self._child.ask("tokenize", body))["tokens"]) for body in bodies]

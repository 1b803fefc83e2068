"""The reasoner for a server that was given no --model."""

import contextlib
import logging
import platform
import subprocess
import sys
from dataclasses import dataclass

from tandem.actors import machine
from tandem.actors.errors import StartupError
from tandem.actors.hub import is_on_disk
from tandem.actors.settings import GIB, Settings
from tandem.ops.driver.inspection import fetch_model

log = logging.getLogger(__name__)

CPU_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_CPU_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# By the GiB that must be free on the card for bf16 weights, a cache and a decider. A "24 GB" card may report 22.5.
_GPU_MODELS = {
    78: "Qwen/Qwen3-30B-A3B-Instruct-2507",
    38: "Qwen/Qwen3-14B",
    22: "Qwen/Qwen3-8B",
    11: "Qwen/Qwen3-4B-Instruct-2507",
    5.5: "Qwen/Qwen3-1.7B",
    0: "Qwen/Qwen3-0.6B",
}

# CPU_MODEL's memory plan, written out because working it out takes torch, and so many seconds.
_WEIGHTS_GIB = {"int4": 2.4, "int8": 3.4, "bf16": 5.8, "fp16": 5.8, "fp32": 11.5}
_TOKEN_BYTES = 73_728  # of its cache, in 16 bits: it gets 8 only once the quality gate has passed them
_WORKING_GIB = 0.75
_USEFUL_CONTEXT = 16_384
SERVER_GIB = 1.5  # Ray, the other actors and MiniLM


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    reason: str


def gpu_gib() -> float | None:
    """What is free on the card. Asked of the driver's own tool, since torch would cost seconds and stay resident."""
    query = ["nvidia-smi", "--query-gpu=memory.free", "--format=csv,noheader,nounits"]
    with contextlib.suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        answer = subprocess.run(query, capture_output=True, check=True, timeout=10)
        return float(answer.stdout.split()[0]) / 1024
    return None


def model_for_gpu(gib: float) -> str:
    return next(name for min_gib, name in _GPU_MODELS.items() if gib >= min_gib)


def gpu_choice(settings: Settings) -> Choice | None:
    if settings.device in ("auto", "cuda") and (gib := gpu_gib()) is not None:
        return Choice(model_for_gpu(gib), f"it is the largest Qwen3 that fits the {gib:.0f} GiB free on the card")
    return None


def cpu_choice(settings: Settings) -> Choice:
    needed = cpu_model_gib(settings)
    free = machine.free_bytes() / GIB
    if free >= needed:
        return Choice(CPU_MODEL, f"it needs {needed:.1f} GiB with the server, and {free:.1f} are free")
    return Choice(SMALL_CPU_MODEL, f"{CPU_MODEL} needs {needed:.1f} GiB with the server, and only {free:.1f} are free")


def cpu_model_gib(settings: Settings) -> float:
    """The free memory that a server on CPU_MODEL needs."""
    precision = _precision(settings)
    cache_gib = (settings.context or _USEFUL_CONTEXT) * _TOKEN_BYTES / GIB
    if precision not in ("int4", "int8"):
        cache_gib *= 2  # it may be kept in 32 bits
    replica_gib = _WEIGHTS_GIB[precision] + (settings.cache_gib or cache_gib) + _WORKING_GIB
    replicas_here = settings.replicas
    if settings.ray_address:
        replicas_here = 1
    return replicas_here * replica_gib + SERVER_GIB + settings.memory_floor_gib


def _precision(settings: Settings) -> str:
    if settings.precision != "auto":
        return settings.precision
    has_apple_gpu = sys.platform == "darwin" and platform.machine() == "arm64"
    if has_apple_gpu and settings.device != "cpu":
        return "bf16"
    return "int8"


def with_default_model(settings: Settings) -> Settings:
    """Logs which it is, and why. A card that could not take its own choice is not given the CPU's."""
    choice = gpu_choice(settings)
    if choice and not _is_fetched_for_gpu(choice, settings):
        choice = None
        if settings.device == "auto":
            settings = settings.model_copy(update={"device": "cpu"})
    choice = choice or _fetched_for_cpu(settings)
    log.info("The model is %s: %s", choice.name, choice.reason)
    return settings.model_copy(update={"model": choice.name})


def _is_fetched_for_gpu(choice: Choice, settings: Settings) -> bool:
    try:
        fetch_model(choice.name, settings.model_copy(update={"device": "cuda"}))
    except StartupError as error:
        log.warning("Going on without %s: %s", choice.name, error.message)
        return False
    return True


def _fetched_for_cpu(settings: Settings) -> Choice:
    choice = cpu_choice(settings)
    try:
        fetch_model(choice.name, settings)
    except StartupError as error:
        if choice.name == SMALL_CPU_MODEL or not is_on_disk(SMALL_CPU_MODEL):
            raise
        return Choice(SMALL_CPU_MODEL, f"it is on disk, and {error.message}")
    return choice

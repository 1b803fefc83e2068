"""The models that can be a default, and which of them fit this machine."""

import contextlib
import platform
import subprocess
import sys
from dataclasses import dataclass

from tandem.actors import machine
from tandem.actors.settings import GIB, Settings

CPU_MODEL = "unsloth/Qwen3.5-4B-GGUF:Q4_K_M"
MEASURED_MODEL = "HuggingFaceTB/SmolLM3-3B"  # its published weights have run on Tandem's engine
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

# The memory plans, written out because working one out takes torch, and so many seconds.
_WEIGHTS_GIB = {
    # With its vision projector, and its recurrent layers' states.
    CPU_MODEL: {"int4": 3.5, "int8": 3.5, "bf16": 8.7, "fp16": 8.7, "fp32": 17.2},
    MEASURED_MODEL: {"int4": 2.4, "int8": 3.4, "bf16": 5.8, "fp16": 5.8, "fp32": 11.5},
}
PLANNED_MODELS = tuple(_WEIGHTS_GIB)
# Of a cache in 16 bits: it gets 8 only once the quality gate has passed them.
_TOKEN_BYTES = {CPU_MODEL: 32_768, MEASURED_MODEL: 73_728}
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


def cpu_choices(settings: Settings) -> list[Choice]:
    """The best first. The smallest is always among them."""
    free = machine.free_bytes() / GIB
    needs = {name: needed_gib(name, settings) for name in PLANNED_MODELS}
    fitting = [
        Choice(name, f"it needs {needed:.1f} GiB with the server, and {free:.1f} are free")
        for name, needed in needs.items()
        if free >= needed
    ]
    too_large = [needed for needed in needs.values() if free < needed]
    reason = f"a larger one needs {min(too_large, default=0):.1f} GiB with the server, and only {free:.1f} are free"
    return [*fitting, Choice(SMALL_CPU_MODEL, reason if too_large else "it is on disk")]


def needed_gib(name: str, settings: Settings) -> float:
    """The free memory that a server on this model needs."""
    precision = _precision(name, settings)
    cache_gib = (settings.context or _USEFUL_CONTEXT) * _TOKEN_BYTES[name] / GIB
    if precision not in ("int4", "int8"):
        cache_gib *= 2  # it may be kept in 32 bits
    return with_the_server_gib(_WEIGHTS_GIB[name][precision], settings, cache_gib)


def with_the_server_gib(weights_gib: float, settings: Settings, cache_gib: float = 1.0) -> float:
    replica_gib = weights_gib + (settings.cache_gib or cache_gib) + _WORKING_GIB
    replicas_here = 1 if settings.ray_address else settings.replicas
    return replicas_here * replica_gib + SERVER_GIB + settings.memory_floor_gib


def has_an_apple_gpu(settings: Settings) -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64" and settings.device != "cpu"


def _precision(name: str, settings: Settings) -> str:
    if settings.precision != "auto":
        return settings.precision
    return "bf16" if has_an_apple_gpu(settings) and name != CPU_MODEL else "int8"

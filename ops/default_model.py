"""The reasoner for a server that was given no --model."""

import contextlib
import logging
import subprocess

from tandem.actors.errors import StartupError
from tandem.actors.hub import model_folder
from tandem.actors.settings import Settings

log = logging.getLogger(__name__)

CPU_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# (GiB that the card must have: bf16 weights, a cache and a decider; the model)
_GPU_MODELS = ((78, "Qwen/Qwen3-30B-A3B-Instruct-2507"), (38, "Qwen/Qwen3-14B"), (23, "Qwen/Qwen3-8B"),
               (11, "Qwen/Qwen3-4B-Instruct-2507"), (0, "Qwen/Qwen3-1.7B"))  # fmt: skip


def gpu_gib() -> float | None:
    """Asked of the driver's own tool, since importing torch here would cost seconds and stay resident."""
    query = ["nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    with contextlib.suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        return float(subprocess.run(query, capture_output=True, check=True, timeout=10).stdout.split()[0]) / 1024
    return None


def model_for_gpu(gib: float) -> str:
    return next(name for least, name in _GPU_MODELS if gib >= least)


def default_model(settings: Settings) -> str:
    if settings.device in ("auto", "cuda") and (gib := gpu_gib()):
        try:
            model_folder(model_for_gpu(gib))
            return model_for_gpu(gib)
        except StartupError as error:
            log.warning("Serving %s instead: %s", CPU_MODEL, error.message)
    return CPU_MODEL

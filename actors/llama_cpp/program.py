"""The user's `llama-server`: where it is, which devices it has, and what a model would take on them."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from bisect import bisect_right
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tandem.actors.errors import StartupError
from tandem.actors.gguf_cache_size import cache_size_of
from tandem.actors.gguf_header import read_keys
from tandem.actors.gguf_names import parts_of
from tandem.actors.local_models.folders import projector_of
from tandem.actors.settings import GIB, Settings

HOW_TO_GET = "get it with `brew install llama.cpp`, from conda-forge, or from github.com/ggml-org/llama.cpp"

_DEFAULT_CONTEXT_TOKENS = 32_768
_WORKING_BYTES = GIB // 2
_SWITCHED_ON = ("1", "true", "on", "enabled")
_LISTING_S = 30
_DEVICE = re.compile(r"^\s*([A-Za-z]+)\d*: .*\((\d+) MiB, (\d+) MiB free\)", re.MULTILINE)
_SHARING_MAIN_MEMORY = ("MTL", "Metal")


def find_program(settings: Settings) -> str | None:
    return shutil.which(settings.llama_server)


def require_program(settings: Settings) -> str:
    if program := find_program(settings):
        return program
    raise StartupError(f"There is no program {settings.llama_server}; {HOW_TO_GET}, or set TANDEM_LLAMA_SERVER.")


@dataclass(frozen=True, slots=True)
class Accelerator:
    kind: str  # such as cuda, rocm, vulkan or mps
    free_bytes: int | None  # of all cards together; None where it shares main memory


def find_accelerator(program: str, settings: Settings) -> Accelerator | None:
    """Only the program knows what it was built for."""
    listed = ""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if settings.device != "cpu":
            command = [program, "--list-devices"]
            listed = subprocess.run(command, capture_output=True, text=True, timeout=_LISTING_S, check=False).stdout
    devices = [(kind, int(free)) for kind, total, free in _DEVICE.findall(listed) if int(total)]
    if not devices:
        return None
    first = devices[0][0]
    if first in _SHARING_MAIN_MEMORY:
        return Accelerator("mps", None)
    return Accelerator(first.lower(), sum(free for kind, free in devices if kind == first) * 2**20)


@dataclass(frozen=True, slots=True)
class Needs:
    context_tokens: int
    claim_bytes: int
    cache_bytes: int


def needs_of(file: Path, settings: Settings) -> Needs:
    stated = read_keys(file)
    keys = {key.removeprefix(f"{stated.get('general.architecture')}."): value for key, value in stated.items()}
    if os.environ.get("LLAMA_ARG_SWA_FULL", "").lower() in _SWITCHED_ON:
        keys["attention.sliding_window"] = sys.maxsize
    cache_bytes_for = partial(cache_size_of(keys).bytes_for, slots=settings.batch_size)
    context = min(keys.get("context_length") or _DEFAULT_CONTEXT_TOKENS, _DEFAULT_CONTEXT_TOKENS)
    if settings.cache_gib:
        context = bisect_right(range(1, context + 1), settings.cache_gib * GIB, key=cache_bytes_for)
    context = settings.context or context
    weight_bytes = sum(part.stat().st_size for part in filter(None, [*parts_of(file), projector_of(file)]))
    return Needs(context, weight_bytes + cache_bytes_for(context) + _WORKING_BYTES, cache_bytes_for(context))

"""The user's `llama-server`: where it is, which devices it has, and what a model would take on them."""

import contextlib
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import read_keys
from tandem.actors.gguf_names import parts_of
from tandem.actors.local_models.folders import projector_of
from tandem.actors.settings import GIB, Settings

HOW_TO_GET = "get it with `brew install llama.cpp`, from conda-forge, or from github.com/ggml-org/llama.cpp"

_DEFAULT_CONTEXT_TOKENS = 32_768
_WORKING_BYTES = GIB // 2
_CACHE_VALUE_BYTES = 2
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


def _token_bytes(keys: dict[str, Any]) -> int:
    """Of the cache. Sliding windows are not counted, so some models take less."""
    heads = keys["attention.head_count"]
    size = keys.get("attention.key_length") or keys["embedding_length"] // (
        max(heads) if isinstance(heads, list) else heads
    )
    kv_heads = keys.get("attention.head_count_kv", heads)
    all_heads = sum(kv_heads) if isinstance(kv_heads, list) else kv_heads * keys["block_count"]
    all_heads //= keys.get("full_attention_interval", 1)
    return int(all_heads * (size + keys.get("attention.value_length", size)) * _CACHE_VALUE_BYTES)


def needs_of(file: Path, settings: Settings) -> Needs:
    stated = read_keys(file)
    keys = {key.removeprefix(f"{stated.get('general.architecture')}."): value for key, value in stated.items()}
    try:
        token_bytes = _token_bytes(keys)
    except (KeyError, TypeError, ZeroDivisionError):  # it has no attention
        token_bytes = 0
    context = min(keys.get("context_length") or _DEFAULT_CONTEXT_TOKENS, _DEFAULT_CONTEXT_TOKENS)
    if settings.cache_gib and token_bytes:
        context = min(context, int(settings.cache_gib * GIB) // token_bytes)
    context = settings.context or context
    weight_bytes = sum(part.stat().st_size for part in filter(None, [*parts_of(file), projector_of(file)]))
    return Needs(context, weight_bytes + context * token_bytes + _WORKING_BYTES, context * token_bytes)

"""The size of the cache that llama.cpp allocates for a GGUF file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_VALUE_BYTES = 2
_STEP_TOKENS = 512  # llama.cpp's --ubatch-size
_PADDING_TOKENS = 256
# Every so many layers, one sees the whole context. llama.cpp knows these by the architecture, and no key says so.
_FULL_LAYER_EVERY = {"cohere2": 4, "exaone4": 4, "gemma2": 2, "gemma3": 6, "gemma3n": 5, "gpt-oss": 2, "olmo2": 4}


@dataclass(frozen=True, slots=True)
class CacheSize:
    full_token_bytes: int = 0
    sliding_token_bytes: int = 0
    window_tokens: int = 0

    def bytes_for(self, context_tokens: int, slots: int) -> int:
        """Sliding layers hold a window for each slot, and one step."""
        windows = -(-(self.window_tokens * slots + _STEP_TOKENS) // _PADDING_TOKENS) * _PADDING_TOKENS
        return context_tokens * self.full_token_bytes + min(context_tokens, windows) * self.sliding_token_bytes


def cache_size_of(keys: Mapping[str, Any]) -> CacheSize:
    """`keys` are without the architecture's prefix."""
    try:
        return _stated_size(keys)
    except (LookupError, TypeError, ValueError, ZeroDivisionError):  # it has no attention
        return CacheSize()


def _stated_size(keys: Mapping[str, Any]) -> CacheSize:
    heads = keys["attention.head_count"]
    most_heads = max(heads) if isinstance(heads, list) else heads
    key_size = keys.get("attention.key_length") or keys["embedding_length"] // most_heads
    value_size = keys.get("attention.value_length", key_size)
    sliding_size = keys.get("attention.key_length_swa", key_size) + keys.get("attention.value_length_swa", value_size)
    kv_heads = keys.get("attention.head_count_kv", heads)
    without_a_cache = keys.get("attention.shared_kv_layers", 0) + keys.get("nextn_predict_layers", 0)
    full = sliding = 0
    for layer in range(int(keys["block_count"] - without_a_cache)):
        if (layer + 1) % keys.get("full_attention_interval", 1):  # it is recurrent
            continue
        layers_heads = kv_heads[layer] if isinstance(kv_heads, list) else kv_heads
        if _slides(keys, layer):
            sliding += layers_heads * sliding_size
        else:
            full += layers_heads * (key_size + value_size)
    return CacheSize(int(full * _VALUE_BYTES), int(sliding * _VALUE_BYTES), keys.get("attention.sliding_window", 0))


def _slides(keys: Mapping[str, Any], layer: int) -> bool:
    """Where the pattern is not known, a layer counts whole."""
    if not keys.get("attention.sliding_window"):
        return False
    pattern = keys.get("attention.sliding_window_pattern") or _FULL_LAYER_EVERY.get(keys["general.architecture"], 1)
    return bool(pattern[layer] if isinstance(pattern, list) else (layer + 1) % pattern)

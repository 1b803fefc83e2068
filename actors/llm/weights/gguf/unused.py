"""Tensors that the model would run without. Some may be left out; without any other, it would talk nonsense."""

import re
from collections.abc import Iterable
from typing import Any

from tandem.actors.gguf_support import is_bundled

# Rotary tables go into the configuration, drafting is not needed, and activations are never scaled down.
_DISPENSABLE = re.compile(r"(?:^|\.)(?:rope_\w+|attn_rot_embd|nextn|input_scale)(?:\.|$)")
_IN_A_LAYER = re.compile(r"blk\.(\d+)\.(\w+)")
_FOR_THE_CACHE = ("attn_k", "attn_k_norm", "attn_v")


def needed_among(unused_names: Iterable[str], config: Any) -> list[str]:
    return sorted(name for name in unused_names if not _may_be_left_out(name, config))


def _may_be_left_out(name: str, config: Any) -> bool:
    if is_bundled(name) or _DISPENSABLE.search(name):
        return True
    if (in_layer := _IN_A_LAYER.match(name)) is None:
        return False
    layer, layers = int(in_layer[1]), int(config.num_hidden_layers)
    shares_a_cache = layer >= layers - int(getattr(config, "num_kv_shared_layers", 0))
    return layer >= layers or (shares_a_cache and in_layer[2] in _FOR_THE_CACHE)  # layers past the last only draft

"""Qwen3.5's recurrent layers. llama.cpp takes one value head of each key head in turn; transformers, all of each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tandem.actors.llm.weights.gguf.file import GgufTensor

_ONE_FOR_EACH_HEAD = ("in_proj_a.weight", "in_proj_b.weight", "A_log", "dt_bias")
_ENDING_IN_VALUES = ("in_proj_qkv.weight", "in_proj_z.weight", "conv1d.weight")


def value_order(config: Any, head_size: int) -> NDArray[np.int64]:
    """For each of transformers' channels, which of the file's it is."""
    channels = np.arange(config.linear_num_value_heads * head_size)
    return channels.reshape(-1, config.linear_num_key_heads, head_size).swapaxes(0, 1).flatten()


def with_heads_grouped(name: str, tensor: GgufTensor, config: Any) -> GgufTensor:
    if name.endswith(_ONE_FOR_EACH_HEAD):
        return tensor.taking(value_order(config, 1))
    if name.endswith(_ENDING_IN_VALUES):
        values = value_order(config, config.linear_value_head_dim)
        before = tensor.shape[0] - len(values)
        return tensor.taking(np.concatenate([np.arange(before), before + values]))
    return tensor

"""Qwen3.5's recurrent layer on the kernels."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn

from tandem.actors.llm.kernels.library import CDeltaNet, CLayer, CLinear
from tandem.actors.llm.runners.torch_blocks import Step
from tandem.actors.llm.weights.decoder import Recurrence

HEAD_ALIGNMENT = 16  # of a head's size: the widest vector


class NativeRecurrence:
    def __init__(
        self, source: Recurrence, kernels: ctypes.CDLL, linear: Callable[[Sequence[Any]], CLinear], offset: int
    ) -> None:
        """`offset` is where its state begins among a sequence's, in floats."""
        module = source.module
        self._kernels = kernels
        out, places = module.out_proj, torch.arange(module.num_v_heads)
        if isinstance(out, nn.Sequential):  # a GGUF file has the heads in another order
            reordering: Any = out[0]
            out, places = out[1], reordering.order[:: module.head_v_dim].argsort()
        self._layer = CLayer(
            qkv=linear([module.in_proj_qkv, module.in_proj_z]),
            out=linear([out]),
            attention_norm=source.norm.weight.data_ptr(),
            epsilon=source.norm.epsilon,
            residual_scale=1.0,
        )
        floats = (
            module.conv1d.weight[:, 0].T,
            torch.cat([module.in_proj_a.weight, module.in_proj_b.weight]),
            module.A_log.float().exp(),
            module.dt_bias,
            module.norm.weight,
        )
        tensors = [*(one.detach().float().contiguous().clone() for one in floats), places.int()]
        self._pointed_to = (tensors, source.norm)
        self._net = CDeltaNet(
            *(tensor.data_ptr() for tensor in tensors),
            key_heads=module.num_k_heads,
            value_heads=module.num_v_heads,
            key_size=module.head_k_dim,
            value_size=module.head_v_dim,
            tap_count=module.conv_kernel_size,
            offset=offset,
        )

    def __call__(self, step: Step) -> None:
        gates = torch.empty(len(step.x), 2, self._net.value_heads)
        self._kernels.recurrence(self._layer, self._net, step.native.struct, gates.data_ptr())

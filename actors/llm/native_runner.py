"""The dense Llama and Qwen families in int8 on kernels.c: two calls a layer, for all the sequences of a step."""

import ctypes
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.kv_states import KvStates
from tandem.actors.llm.native import ALIGNMENT, TILE_ROWS, CLayer, CSpan, CStep, NativeLinear
from tandem.actors.llm.packed_runner import is_packable, window_of
from tandem.actors.llm.runner import Span
from tandem.actors.slices import pause_point


def fits_kernels(config: Any) -> bool:
    if not is_packable(config) or "moe" in config.model_type or config.hidden_act != "silu":
        return False
    head_size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    return all(size % ALIGNMENT == 0 for size in (head_size, config.hidden_size, config.intermediate_size))


def _norm_weight(norm: Any) -> Tensor | None:
    return None if norm is None else norm.weight.detach().to(torch.float32, copy=True)


class _Layer:
    """Holds what its struct points to."""

    def __init__(self, kernels: ctypes.CDLL, source: Any, config: Any) -> None:
        attention, mlp = source.self_attn, source.mlp
        qkv = [attention.q_proj, attention.k_proj, attention.v_proj]
        self._linears = [
            NativeLinear(kernels, p) for p in (qkv, [attention.o_proj], [mlp.gate_proj, mlp.up_proj], [mlp.down_proj])
        ]
        of_heads = (getattr(attention, name, None) for name in ("q_norm", "k_norm"))
        self._norms = list(map(_norm_weight, (source.input_layernorm, *of_heads, source.post_attention_layernorm)))
        self.struct = CLayer(
            *(linear.struct for linear in self._linears),
            *(None if norm is None else norm.data_ptr() for norm in self._norms),
            config.num_attention_heads,
            config.num_key_value_heads,
            attention.head_dim,
            window_of(attention, config) or 0,
            config.rms_norm_eps,
        )


class NativeRunner(KvStates):
    def __init__(self, model: Any, kernels: ctypes.CDLL) -> None:
        config, body = model.config, model.model
        super().__init__(
            len(body.layers), config.num_key_value_heads, body.layers[0].self_attn.head_dim, torch.float16, model.device
        )
        self._kernels, self._rotary, self._epsilon = kernels, body.rotary_emb, config.rms_norm_eps
        self._embeddings = body.embed_tokens.weight.detach().clone()  # a view would keep the whole checkpoint mapped
        self._layers = [_Layer(kernels, layer, config) for layer in body.layers]
        self._norm, self._head = _norm_weight(body.norm), NativeLinear(kernels, [model.lm_head])
        first = self._layers[0].struct
        self._widest = max(first.qkv.outputs, first.gate_up.outputs, first.qkv.inputs)

    @torch.inference_mode()
    def run(self, spans: Sequence[Span]) -> Tensor:
        packed = self._pack(spans)
        rows = len(packed.tokens)
        x = self._embeddings[torch.tensor(packed.tokens)].float()  # [rows, hidden], changed in place by each call
        cos, sin = (part.contiguous() for part in self._rotary(x, torch.tensor([packed.positions])))
        wide, narrow = torch.empty(2, rows, self._widest)
        buffers = (x, cos, sin, wide, narrow, torch.empty(rows), torch.empty(rows, self._widest, dtype=torch.int16))
        described, first_row = (CSpan * len(spans))(), 0
        for place, span in enumerate(spans):
            caches = (ctypes.c_void_p * len(self._layers))(*(cache.data_ptr() for cache in span.state.layers))
            described[place] = CSpan(
                caches, first_row, len(span.tokens), span.state.length, span.state.layers[0].shape[2]
            )
            first_row += len(span.tokens)
        step = CStep(*(buffer.data_ptr() for buffer in buffers), described, rows, len(spans))
        longest = max(span.capacity for span in described)
        scores = torch.empty(self._kernels.threads(), TILE_ROWS, longest)
        for index, layer in enumerate(self._layers):
            self._kernels.attention(layer.struct, step, index, scores.data_ptr(), longest)
            pause_point()
            self._kernels.feed_forward(layer.struct, step)
            pause_point()
        for span in spans:
            span.state.length += len(span.tokens)
        return self._head.forward(x[packed.wanted], self._norm, self._epsilon) if packed.wanted else torch.empty(0, 0)

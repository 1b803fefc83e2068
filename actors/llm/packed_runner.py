"""The fast path for the Llama and Qwen families: all sequences of a step share one pass over the weights.

Tokens are laid end to end with no padding. Only attention is done sequence by sequence, each on its own cache.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, scaled_dot_product_attention, silu

from tandem.actors.devices import synchronise
from tandem.actors.llm.int8 import int8_linear
from tandem.actors.llm.runner import Span
from tandem.actors.slices import pause_point

_FAMILIES = {"llama", "mistral", "qwen2", "qwen3", "qwen3_moe"}
_BLOCK_TOKENS = 256  # a cache grows by this much, so a decode step copies nothing

Projection = Callable[[Tensor], Tensor]


def is_packable(config: Any) -> bool:
    # These two kinds of rotary embedding change with the longest position in the batch.
    return config.model_type in _FAMILIES and config.rope_parameters["rope_type"] not in ("dynamic", "longrope")


@dataclass(slots=True)
class KvState:
    layers: list[Tensor] = field(default_factory=list)  # each [2, kv_heads, capacity, head_dim]
    length: int = 0


def _capacity(length: int) -> int:
    return -(-length // _BLOCK_TOKENS) * _BLOCK_TOKENS


def _join(modules: Sequence[nn.Module], int8: bool) -> Projection:
    """One projection whose output is the modules' outputs side by side."""
    linears = [module for module in modules if isinstance(module, nn.Linear) and type(module) is nn.Linear]
    if int8 and len(linears) == len(modules):
        weight = torch.cat([linear.weight for linear in linears]) if len(linears) > 1 else linears[0].weight
        bias = None if linears[0].bias is None else torch.cat([linear.bias for linear in linears])
        return int8_linear(weight, bias).forward
    if len(modules) == 1:
        return modules[0]
    return lambda x: torch.cat([module(x) for module in modules], dim=-1)


class _Norm:
    def __init__(self, source: Any, dtype: torch.dtype) -> None:
        self._weight = source.weight.detach().to(dtype, copy=True)
        self._eps = source.variance_epsilon

    def __call__(self, x: Tensor) -> Tensor:
        return rms_norm(x, self._weight.shape, self._weight, self._eps)


def _feed_forward(mlp: Any, activation: str, int8: bool) -> Projection:
    if not hasattr(mlp, "gate_proj") or activation != "silu":  # a mixture of experts runs as transformers wrote it
        dtype = next(mlp.parameters()).dtype
        return lambda x: mlp(x[None].to(dtype))[0].to(x.dtype)
    gate_up, down = _join([mlp.gate_proj, mlp.up_proj], int8), _join([mlp.down_proj], int8)

    def swiglu(x: Tensor) -> Tensor:
        gate, up = gate_up(x).chunk(2, dim=-1)
        return down(silu(gate).mul_(up))

    return swiglu


class _Layer:
    def __init__(self, source: Any, config: Any, dtype: torch.dtype, int8: bool) -> None:
        attention = source.self_attn
        self.attention_norm = _Norm(source.input_layernorm, dtype)
        self.qkv = _join([attention.q_proj, attention.k_proj, attention.v_proj], int8)
        self.qk_norms = None
        if hasattr(attention, "q_norm"):
            self.qk_norms = _Norm(attention.q_norm, dtype), _Norm(attention.k_norm, dtype)
        self.out = _join([attention.o_proj], int8)
        self.mlp_norm = _Norm(source.post_attention_layernorm, dtype)
        self.mlp = _feed_forward(source.mlp, config.hidden_act, int8)
        model_window = config.sliding_window if config.model_type == "mistral" else None
        self.window: int | None = getattr(attention, "sliding_window", model_window)


class PackedRunner:
    can_rewind = True  # sliding-window layers keep all their keys here, and mask the old ones

    def __init__(self, model: Any, *, int8: bool, cache_dtype: torch.dtype) -> None:
        config, body = model.config, model.model
        self._dtype = torch.float32 if int8 else model.dtype
        self._cache_dtype = cache_dtype
        self._device = model.device
        self._settle = partial(synchronise, model.device)
        self._heads, self._kv_heads = config.num_attention_heads, config.num_key_value_heads
        self._head_dim: int = body.layers[0].self_attn.head_dim
        self._rotary = body.rotary_emb
        # Loaded weights are views of the mapped checkpoint, and one view left would keep all of it resident.
        self._embeddings = body.embed_tokens.weight.detach().clone() if int8 else body.embed_tokens.weight.detach()
        self._layers = [_Layer(layer, config, self._dtype, int8) for layer in body.layers]
        self._norm = _Norm(body.norm, self._dtype)
        self._head = _join([model.lm_head], int8)

    def new_state(self) -> KvState:
        return KvState([self._allocate(0) for _ in self._layers])

    def copy_state(self, state: KvState, length: int) -> KvState:
        copy = KvState(list(state.layers), length)
        self._reallocate(copy, _capacity(length))
        return copy

    def rewind(self, state: KvState, length: int) -> None:
        state.length = length

    def state_bytes(self, length: int) -> int:
        token_bytes = len(self._layers) * 2 * self._kv_heads * self._head_dim * self._cache_dtype.itemsize
        return int(_capacity(length) * token_bytes)

    @torch.inference_mode()
    def run(self, spans: Sequence[Span]) -> Tensor:
        tokens: list[int] = []
        positions: list[int] = []
        wanted: list[int] = []
        for span in spans:
            state, end = span.state, span.state.length + len(span.tokens)
            if state.layers[0].shape[2] != _capacity(end):
                self._reallocate(state, _capacity(end))
            tokens += span.tokens
            positions += range(state.length, end)
            wanted += range(len(tokens) - span.logit_rows, len(tokens))

        x = self._embeddings[torch.tensor(tokens, device=self._device)].to(self._dtype)  # [tokens, hidden]
        cos, sin = self._rotary(x, torch.tensor([positions], device=self._device))
        cos, sin = cos[0, :, None], sin[0, :, None].clone()  # [tokens, 1, head_dim]
        sin[..., : self._head_dim // 2].neg_()  # with the sign here, rotating the halves is a roll
        masks: dict[tuple[int, int, int | None], Tensor] = {}
        for index, layer in enumerate(self._layers):
            qkv = self._project(layer, x, cos, sin)
            outputs, offset = [], 0
            for span in spans:
                rows = qkv[offset : offset + len(span.tokens)]
                outputs.append(self._attend(rows, span.state.layers[index], span.state.length, layer.window, masks))
                offset += len(span.tokens)
            x += layer.out((torch.cat(outputs) if len(outputs) > 1 else outputs[0]).to(self._dtype))
            pause_point(self._settle)
            x += layer.mlp(layer.mlp_norm(x))
            pause_point(self._settle)
        for span in spans:
            span.state.length += len(span.tokens)
        return self._head(self._norm(x[wanted])).float() if wanted else torch.empty(0, 0)

    def _project(self, layer: _Layer, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        """Queries, keys and values as [tokens, heads + 2 * kv_heads, head_dim], positions applied."""
        qkv = layer.qkv(layer.attention_norm(x)).view(len(x), -1, self._head_dim)
        qk = qkv[:, : self._heads + self._kv_heads]
        if layer.qk_norms:
            for norm, part in zip(layer.qk_norms, qk.split([self._heads, self._kv_heads], dim=1), strict=True):
                part.copy_(norm(part))
        turned = qk.roll(self._head_dim // 2, -1)
        qk.mul_(cos).addcmul_(turned, sin)
        return qkv.to(self._cache_dtype)

    def _attend(self, qkv: Tensor, cache: Tensor, start: int, window: int | None, masks: dict[Any, Tensor]) -> Tensor:
        count = len(qkv)
        end = start + count
        cache[:, :, start:end] = qkv[:, self._heads :].view(count, 2, self._kv_heads, -1).permute(1, 2, 0, 3)
        first = max(0, start - window + 1) if window else 0
        keys, values = cache[:, :, first:end].split(1)  # each [1, kv_heads, seen, head_dim]
        queries = qkv[:, : self._heads]
        if count == 1:
            # The heads that share a key head stand in as its query rows, so the cache is read once and not repeated.
            grouped = queries.view(1, self._kv_heads, -1, self._head_dim)
            return scaled_dot_product_attention(grouped, keys, values).reshape(1, -1)
        if (start, end, window) not in masks:
            masks[start, end, window] = self._causal_mask(first, start, end, window)
        attended = scaled_dot_product_attention(
            queries.transpose(0, 1)[None], keys, values, attn_mask=masks[start, end, window], enable_gqa=True
        )
        return attended[0].transpose(0, 1).reshape(count, -1)

    def _causal_mask(self, first: int, start: int, end: int, window: int | None) -> Tensor:
        age = torch.arange(start, end, device=self._device)[:, None] - torch.arange(first, end, device=self._device)
        hidden = (age < 0) | (age >= (window or end))
        return torch.zeros_like(age, dtype=self._cache_dtype).masked_fill_(hidden, float("-inf"))

    def _allocate(self, capacity: int) -> Tensor:
        return torch.empty(2, self._kv_heads, capacity, self._head_dim, dtype=self._cache_dtype, device=self._device)

    @torch.inference_mode()
    def _reallocate(self, state: KvState, capacity: int) -> None:
        for index, old in enumerate(state.layers):  # a layer at a time, so two whole caches never coexist
            state.layers[index] = self._allocate(capacity)
            state.layers[index][:, :, : state.length] = old[:, :, : state.length]

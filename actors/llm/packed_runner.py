"""The fast path for the Llama and Qwen families: all sequences of a step share one pass over the weights.

Tokens are laid end to end with no padding. Only attention is done sequence by sequence, each on its own cache.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, scaled_dot_product_attention, silu

from tandem.actors.devices import synchronise
from tandem.actors.llm.int8 import Quantiser
from tandem.actors.llm.kv_states import KvStates
from tandem.actors.llm.runner import Span
from tandem.actors.slices import pause_point

_FAMILIES = {"llama", "mistral", "qwen2", "qwen3", "qwen3_moe"}

Projection = Callable[[Tensor], Tensor]


def is_packable(config: Any) -> bool:
    # These two kinds of rotary embedding change with the longest position in the batch.
    return config.model_type in _FAMILIES and config.rope_parameters["rope_type"] not in ("dynamic", "longrope")


def window_of(attention: Any, config: Any) -> int | None:
    return getattr(attention, "sliding_window", config.sliding_window if config.model_type == "mistral" else None)


def _widened(module: nn.Module, x: Tensor) -> Tensor:
    """bf16 weights against fp32 rows, for a CPU that only emulates bf16: but for one row, widening is far faster."""
    if type(module) is not nn.Linear or module.weight.dtype == x.dtype:
        out: Tensor = module(x)
    elif len(x) == 1:
        out = module(x.to(module.weight.dtype)).to(x.dtype)
    else:
        out = torch.cat([x @ block.to(x.dtype).T for block in module.weight.split(1024)], dim=1)
        out = out if module.bias is None else out + module.bias
    return out


def _join(modules: Sequence[nn.Module], int8: Quantiser | None) -> Projection:
    """One projection whose output is the modules' outputs side by side."""
    if int8:
        return int8(cast("Sequence[nn.Linear]", modules)).forward
    if len(modules) == 1:
        return partial(_widened, modules[0])
    return lambda x: torch.cat([_widened(module, x) for module in modules], dim=-1)


class _Norm:
    def __init__(self, source: Any, dtype: torch.dtype) -> None:
        self._weight = source.weight.detach().to(dtype, copy=True)
        self._eps = source.variance_epsilon

    def __call__(self, x: Tensor) -> Tensor:
        return rms_norm(x, self._weight.shape, self._weight, self._eps)


def _feed_forward(mlp: Any, activation: str, int8: Quantiser | None) -> Projection:
    if not hasattr(mlp, "gate_proj") or activation != "silu":  # a mixture of experts runs as transformers wrote it
        dtype = next(mlp.parameters()).dtype
        return lambda x: mlp(x[None].to(dtype))[0].to(x.dtype)
    gate_up, down = _join([mlp.gate_proj, mlp.up_proj], int8), _join([mlp.down_proj], int8)

    def swiglu(x: Tensor) -> Tensor:
        gate, up = gate_up(x).chunk(2, dim=-1)
        return down(silu(gate).mul_(up))

    return swiglu


class _Layer:
    def __init__(self, source: Any, config: Any, dtype: torch.dtype, int8: Quantiser | None) -> None:
        attention = source.self_attn
        self.attention_norm = _Norm(source.input_layernorm, dtype)
        self.qkv = _join([attention.q_proj, attention.k_proj, attention.v_proj], int8)
        self.qk_norms = None
        if hasattr(attention, "q_norm"):
            self.qk_norms = _Norm(attention.q_norm, dtype), _Norm(attention.k_norm, dtype)
        self.out = _join([attention.o_proj], int8)
        self.mlp_norm = _Norm(source.post_attention_layernorm, dtype)
        self.mlp = _feed_forward(source.mlp, config.hidden_act, int8)
        self.window = window_of(attention, config)


class PackedRunner(KvStates):
    def __init__(self, model: Any, int8: Quantiser | None, cache_dtype: torch.dtype) -> None:
        config, body = model.config, model.model
        head_dim = body.layers[0].self_attn.head_dim
        super().__init__(len(body.layers), config.num_key_value_heads, head_dim, cache_dtype, model.device)
        self._dtype = torch.float32 if int8 else cache_dtype
        self._settle = partial(synchronise, model.device)
        self._heads = config.num_attention_heads
        self._rotary = body.rotary_emb
        # Loaded weights are views of the mapped checkpoint, and one view left would keep all of it resident.
        self._embeddings = body.embed_tokens.weight.detach().clone() if int8 else body.embed_tokens.weight.detach()
        self._layers = [_Layer(layer, config, self._dtype, int8) for layer in body.layers]
        self._norm = _Norm(body.norm, self._dtype)
        self._head = _join([model.lm_head], int8)

    @torch.inference_mode()
    def run(self, spans: Sequence[Span]) -> Tensor:
        packed = self._pack(spans)
        x = self._embeddings[torch.tensor(packed.tokens, device=self._device)].to(self._dtype)  # [tokens, hidden]
        cos, sin = self._rotary(x, torch.tensor([packed.positions], device=self._device))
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
        return self._head(self._norm(x[packed.wanted])).float() if packed.wanted else torch.empty(0, 0)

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

"""The parts of a layer in torch, for any device and precision. Each adds its result to `step.x`."""

import copy
import inspect
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.backends.cuda import SDPAParams, can_use_flash_attention
from torch.nn.functional import gelu, rms_norm, scaled_dot_product_attention, silu

from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.int8 import Quantiser, quantise_in_place
from tandem.actors.llm.runners.rotary import Angles
from tandem.actors.llm.weights.decoder import Attention, FeedForward, LayerInput, Norm, Recurrence

Projection = Callable[[Tensor], Tensor]

_ACTIVATIONS: dict[str, Projection] = {"silu": silu, "gelu_tanh": partial(gelu, approximate="tanh")}


@dataclass(slots=True)
class Step:
    """What all layers of one forward share."""

    batch: Batch
    x: Tensor  # [rows, hidden], changed in place
    angles: dict[str, Angles]
    query_scales: Tensor | None
    visible_ends: list[int] | None
    layer_inputs: Tensor | None  # [rows, layers, size]
    masks: dict[object, Tensor] = field(default_factory=dict)
    native: Any = None  # the same for the kernels
    page_tables: Any = None  # and for paged attention
    # Runs the work that touches the sequences' caches. The recording of a CUDA graph puts it off instead.
    on_caches: Callable[["Sublayer", "Step"], None] = operator.call


Sublayer = Callable[[Step], None]


@dataclass(frozen=True, slots=True)
class Arithmetic:
    dtype: torch.dtype  # of activations
    int8: Quantiser | None

    def projection(self, modules: Sequence[nn.Module]) -> Projection:
        """One projection whose output is the modules' outputs side by side."""
        if self.int8:
            return self.int8(cast("Sequence[nn.Linear]", modules)).forward
        if len(modules) == 1:
            return partial(_widened, modules[0])
        return lambda x: torch.cat([_widened(module, x) for module in modules], dim=-1)

    def norm(self, norm: Norm | None) -> Projection:
        if norm is None:
            return lambda x: x
        weight = norm.weight.to(self.dtype)
        return partial(rms_norm, normalized_shape=weight.shape, weight=weight, eps=norm.epsilon)

    def kept(self, module: Any) -> Any:
        """A copy to quantise in place."""
        return copy.deepcopy(module) if self.int8 else module


def _widened(module: nn.Module, x: Tensor) -> Tensor:
    """bf16 weights against fp32 rows, for a CPU that only emulates bf16: but for one row, widening is far faster."""
    if type(module) is not nn.Linear or module.weight.dtype == x.dtype:
        return cast("Tensor", module(x))
    if len(x) == 1:
        return cast("Tensor", module(x.to(module.weight.dtype)).to(x.dtype))
    out = torch.cat([x @ rows.to(x.dtype).T for rows in module.weight.split(1024)], dim=1)
    if module.bias is not None:
        out += module.bias
    return out


def _flash_attention(queries: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
    """Of a sequence's last rows. It spreads a long cache over the card, where a masked kernel would take it in turn."""
    from torch.nn.attention.bias import causal_lower_right  # it imports torch's compiler, which a CPU is spared

    causal = causal_lower_right(queries.shape[2], keys.shape[2])
    return scaled_dot_product_attention(queries, keys, values, attn_mask=causal, scale=scale, enable_gqa=True)


class TorchAttention:
    """The projections take all rows at once. Attention goes sequence by sequence, each on its own cache."""

    def __init__(self, source: Attention, arithmetic: Arithmetic, residual_scale: float) -> None:
        self._heads = source.heads
        self._shape = source.shape
        self._scale = source.scale
        self._cache = source.cache
        self._writes_cache = source.writes_cache
        self._window = source.window
        self._rotary = source.rotary
        self._gated = source.gated
        self._sees_whole_images = source.sees_whole_images
        self._residual_scale = residual_scale
        self._project = arithmetic.projection(source.projections)
        self._out = arithmetic.projection([source.out])
        self._norm = arithmetic.norm(source.norm)
        self._query_norm = arithmetic.norm(source.query_norm)
        self._key_norm = arithmetic.norm(source.key_norm)
        self._value_norm = arithmetic.norm(source.value_norm)
        self._output_norm = arithmetic.norm(source.output_norm)

    def __call__(self, step: Step) -> None:
        heads = self._project(self._norm(step.x)).view(len(step.x), -1, self._shape.head_size)
        queries = self._rotated(self._query_norm(heads[:, : self._heads]), step)
        if step.query_scales is not None:
            queries = queries * step.query_scales[:, None, None]
        entries = self._cache_entries(heads[:, self._heads :], step) if self._writes_cache else None
        mixed = step.x.new_empty(queries.shape)
        step.on_caches(partial(self._mix, queries, entries, mixed), step)
        mixed = mixed.flatten(1)
        if self._gated:
            mixed *= heads[:, -self._heads :].flatten(1).sigmoid()
        step.x.add_(self._output_norm(self._out(mixed)), alpha=self._residual_scale)

    def _rotated(self, heads: Tensor, step: Step) -> Tensor:
        """[rows, heads, head_size], changed in place."""
        if self._rotary is not None:
            angles = step.angles[self._rotary]
            turning = heads[..., : angles.cos.shape[-1]]
            first, second = turning.chunk(2, dim=-1)
            turned = torch.cat([-second, first], dim=-1)
            turning.mul_(angles.cos[:, None]).addcmul_(turned, angles.sin[:, None])
        return heads

    def _cache_entries(self, heads: Tensor, step: Step) -> Tensor:
        count = self._shape.kv_heads
        keys = self._rotated(self._key_norm(heads[:, :count]), step)
        values = self._value_norm(heads[:, count : 2 * count])
        return torch.stack([keys, values]).transpose(1, 2)  # [2, kv_heads, rows, head_size]

    def _mix(self, queries: Tensor, entries: Tensor | None, mixed: Tensor, step: Step) -> None:
        for span, rows in step.batch.spans:
            if entries is not None:
                start = span.state.length
                span.state.layers[self._cache][:, :, start : start + len(span.tokens)] = entries[:, :, rows]
            mixed[rows] = self._attend(queries[rows], span.state, rows, step)

    def _attend(self, queries: Tensor, state: Any, rows: slice, step: Step) -> Tensor:
        count = len(queries)
        first = max(0, state.length - self._window + 1) if self._window else 0
        cache = state.layers[self._cache][:, :, first : state.length + count]
        keys, values = cache.split(1)  # each [1, kv_heads, seen, head_size]
        is_masked = self._window or (self._sees_whole_images and step.visible_ends)
        if count > 1 and keys.is_cuda and not is_masked:
            by_head = queries.to(keys.dtype).transpose(0, 1)[None]
            if can_use_flash_attention(SDPAParams(by_head, keys, values, None, 0.0, False, True)):
                return _flash_attention(by_head, keys, values, self._scale)[0].transpose(0, 1)
        # The heads that share a key head stand in as more of its query rows, so the cache is read once. With
        # `enable_gqa` and a mask, CUDA would fall back on a kernel that holds all scores at once.
        grouped = queries.to(keys.dtype).transpose(0, 1).reshape(1, self._shape.kv_heads, -1, self._shape.head_size)
        mask = self._mask(first, rows, step, keys.dtype) if count > 1 else None
        mixed = scaled_dot_product_attention(grouped, keys, values, attn_mask=mask, scale=self._scale)
        return mixed.reshape(self._heads, count, -1).transpose(0, 1)

    def _mask(self, first: int, rows: slice, step: Step, dtype: torch.dtype) -> Tensor:
        group = self._heads // self._shape.kv_heads
        key = (rows.start, self._window, self._sees_whole_images, group)
        if key not in step.masks:
            device = step.x.device
            positions = torch.tensor(step.batch.positions[rows], device=device)[:, None]
            seen = torch.arange(first, step.batch.positions[rows][-1] + 1, device=device)
            hidden = seen > positions
            if self._sees_whole_images and step.visible_ends:
                hidden = seen >= torch.tensor(step.visible_ends[rows], device=device)[:, None]
            if self._window:
                hidden |= seen <= positions - self._window
            mask = torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, float("-inf"))
            step.masks[key] = mask.repeat(group, 1)
        return step.masks[key]


def mlp(source: FeedForward, arithmetic: Arithmetic) -> Projection:
    """Of rows that are normed already."""
    gate_up = arithmetic.projection(source.gate_up)
    down = arithmetic.projection([source.down])
    activation = _ACTIVATIONS[source.activation]
    output_norm = arithmetic.norm(source.output_norm)

    def run(normed: Tensor) -> Tensor:
        gate, up = gate_up(normed).chunk(2, dim=-1)
        return output_norm(down(activation(gate).mul_(up)))

    return run


def feed_forward(source: FeedForward, arithmetic: Arithmetic, residual_scale: float) -> Sublayer:
    norm = arithmetic.norm(source.norm)
    block = mlp(source, arithmetic)

    def run(step: Step) -> None:
        step.x.add_(block(norm(step.x)), alpha=residual_scale)

    return run


def experts(forward: Projection) -> Sublayer:
    def run(step: Step) -> None:
        step.x += forward(step.x)

    return run


def cache_argument(module: Any) -> str:
    """transformers is renaming this argument, a model at a time."""
    return "cache" if "cache" in inspect.signature(module.forward).parameters else "past_key_values"


def recurrence(source: Recurrence, arithmetic: Arithmetic) -> Sublayer:
    norm = arithmetic.norm(source.norm)
    module = arithmetic.kept(source.module)
    if arithmetic.int8:
        quantise_in_place(module, arithmetic.int8)
        module.float()
    dtype = module.conv1d.weight.dtype
    argument = cache_argument(module)

    def run(step: Step) -> None:
        normed = norm(step.x).to(dtype)
        for span, rows in step.batch.spans:
            step.x[rows] += module(normed[None, rows], **{argument: span.state.recurrent})[0]

    return run


def layer_input(source: LayerInput, arithmetic: Arithmetic, index: int) -> Sublayer:
    gate = arithmetic.projection([source.gate])
    projection = arithmetic.projection([source.projection])
    norm = arithmetic.norm(source.norm)

    def run(step: Step) -> None:
        inputs = cast("Tensor", step.layer_inputs)[:, index]
        step.x += norm(projection(_ACTIVATIONS["gelu_tanh"](gate(step.x)) * inputs))

    return run


def scaling(factor: float) -> Sublayer:
    def run(step: Step) -> None:
        step.x *= factor

    return run

"""The batched runner with its layers on kernels.c: two calls a layer, for all sequences."""

import ctypes
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor, nn

from tandem.actors.llm.kernels.library import (
    ALIGNMENT,
    TILE_ROWS,
    CLayer,
    CLinear,
    CSpan,
    CStep,
    Widths,
    quantised_rows,
)
from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.native_experts import NativeExperts
from tandem.actors.llm.runners.native_linear import WIDE, NativeLinear
from tandem.actors.llm.runners.native_recurrence import HEAD_ALIGNMENT, NativeRecurrence
from tandem.actors.llm.runners.torch_blocks import Projection, Step, Sublayer
from tandem.actors.llm.weights.decoder import ACTIVATIONS, Attention, Decoder, Experts, FeedForward, Norm, Recurrence
from tandem.actors.llm.weights.families import expert_size, has_fast_path
from tandem.actors.llm.weights.packer import Packer

_MLP_SIZES = ("intermediate_size", "shared_intermediate_size", "shared_expert_intermediate_size")


def fits_kernels(config: Any) -> bool:
    if not has_fast_path(config):
        return False
    text = config.get_text_config()
    sizes = [text.hidden_size, expert_size(config), *(getattr(text, name, 0) or 0 for name in _MLP_SIZES)]
    for index in range(text.num_hidden_layers):
        layer = text.per_layer_config[index]
        sizes.append(getattr(layer, "head_dim", None) or text.hidden_size // text.num_attention_heads)
    key_size, value_size = (getattr(text, f"linear_{part}_head_dim", 0) for part in ("key", "value"))
    sizes.append(value_size * getattr(text, "linear_num_value_heads", 0))
    return all(size % ALIGNMENT == 0 for size in sizes) and not (
        key_size % HEAD_ALIGNMENT or value_size % HEAD_ALIGNMENT
    )


def cache_dtype_of(widths: Widths) -> torch.dtype:
    return torch.uint8 if widths.cache == 8 else torch.float16


def _address(tensor: Tensor | None) -> int | None:
    return None if tensor is None else tensor.data_ptr()


class _NativeStep:
    """A step's struct, and what it points to."""

    def __init__(self, step: Step, widest: int, kernels: ctypes.CDLL, widths: Widths) -> None:
        rows = len(step.x)
        self.routing: Any = None  # made by the first layer that has experts
        self._spans = (CSpan * len(step.batch.spans))()
        for place, (span, own_rows) in enumerate(step.batch.spans):
            layers = span.state.layers
            caches = (ctypes.c_void_p * len(layers))(*(cache.data_ptr() for cache in layers))
            self._spans[place] = CSpan(
                caches,
                _address(span.state.recurrent),
                own_rows.start,
                len(span.tokens),
                span.state.length,
                layers[0].shape[2],
            )
        self.longest = max(span.capacity for span in self._spans)
        self.scores = torch.empty(kernels.threads(), TILE_ROWS, self.longest)
        self._buffers = {
            "x": step.x,
            "wide": torch.empty(rows, widest),
            "narrow": torch.empty(rows, widest),
            "quantised": quantised_rows(kernels, rows, widest, widths),
            "query_scales": step.query_scales,
        }
        if step.visible_ends:
            self._buffers["visible_ends"] = torch.tensor(step.visible_ends, dtype=torch.int32)
        addresses = {name: _address(buffer) for name, buffer in self._buffers.items()}
        self.struct = CStep(spans=self._spans, rows=rows, span_count=len(self._spans), **addresses)
        self.struct.activation_bits = widths.activations
        self.struct.cache_bits = widths.cache
        prompts = takewhile(lambda span: span.is_prompt, (span for span, _ in reversed(step.batch.spans)))
        self.struct.prompt_rows = sum(len(span.tokens) for span in prompts)


class NativeRunner(BatchedRunner):
    def __init__(self, model: Any, kernels: ctypes.CDLL, packer: Packer | None = None, widths: Widths = WIDE) -> None:
        self._kernels = kernels
        self._widths = widths
        self._quantise = partial(NativeLinear, kernels, packer=packer, widths=widths)
        self._pointed_to: list[object] = []  # by the layers' structs
        self._widest = 0
        self._recurrent_floats = 0  # of the layers so far
        super().__init__(model, self._quantise, cache_dtype_of(widths))

    def _begin(self, batch: Batch) -> Step:
        step = super()._begin(batch)
        step.native = _NativeStep(step, self._widest, self._kernels, self._widths)
        return step

    def _attention(self, source: Attention) -> Sublayer:
        layer = CLayer(
            qkv=self._linear(source.projections),
            out=self._linear([source.out]),
            attention_norm=self._weights_of(source.norm),
            query_norm=self._weights_of(source.query_norm),
            key_norm=self._weights_of(source.key_norm),
            value_norm=self._weights_of(source.value_norm),
            output_norm=self._weights_of(source.output_norm),
            sinks=_address(source.sinks),
            heads=source.heads,
            kv_heads=source.shape.kv_heads,
            head_size=source.shape.head_size,
            window=source.window or 0,
            writes_cache=source.writes_cache,
            gated=source.gated,
            sees_whole_images=source.sees_whole_images,
            epsilon=source.norm.epsilon,
            scale=source.scale,
            residual_scale=self._residual_scale,
        )
        self._pointed_to.append(source.sinks)
        return partial(self._attend, layer, source.cache, source.rotary)

    def _attend(self, layer: CLayer, cache: int, rotary: str | None, step: Step) -> None:
        native = step.native
        native.struct.rotary_size = 0
        if rotary is not None:
            angles = step.angles[rotary]
            native.struct.cos = angles.cos.data_ptr()
            native.struct.sin = angles.sin.data_ptr()
            native.struct.rotary_size = angles.cos.shape[1]
        self._kernels.attention(layer, native.struct, cache, native.scores.data_ptr(), native.longest)

    def _recurrence(self, source: Recurrence) -> Sublayer:
        offset = self._recurrent_floats
        self._recurrent_floats += source.state_bytes // torch.float32.itemsize
        return NativeRecurrence(source, self._kernels, self._linear, offset)

    def _new_recurrent_state(self) -> Tensor:
        return torch.zeros(self._recurrent_floats)

    def _feed_forward(self, source: FeedForward) -> Sublayer:
        layer = CLayer(
            gate_up=self._linear(source.gate_up),
            down=self._linear([source.down]),
            mlp_norm=self._weights_of(source.norm),
            output_norm=self._weights_of(source.output_norm),
            activation=ACTIVATIONS.index(source.activation),
            epsilon=source.norm.epsilon,
            residual_scale=self._residual_scale,
        )
        return lambda step: self._kernels.feed_forward(layer, step.native.struct)

    def _experts(self, source: Experts) -> Sublayer:
        return NativeExperts(source.mixture(), self._kernels, self._quantise, self._widths)

    def _output_head(self, decoder: Decoder) -> Projection:
        head: Any = decoder.head
        linear = self._quantise([head])
        return partial(linear.forward, norm=decoder.norm.weight, epsilon=decoder.norm.epsilon)

    def _linear(self, parts: Sequence[nn.Module]) -> CLinear:
        linears: Any = parts
        linear = self._quantise(linears)
        linear.widen_prompts()
        self._pointed_to.append(linear)
        self._widest = max(self._widest, linear.struct.inputs, linear.struct.outputs)
        return linear.struct

    def _weights_of(self, norm: Norm | None) -> int | None:
        if norm is None:
            return None
        self._pointed_to.append(norm)
        return norm.weight.data_ptr()

"""The fast path: all sequences of a step share one pass over the weights."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache

from tandem.actors.devices import synchronise
from tandem.actors.llm.runners import torch_blocks
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.graphs import Graphs
from tandem.actors.llm.runners.int8 import Quantiser
from tandem.actors.llm.runners.kv_states import KvState, KvStates
from tandem.actors.llm.runners.rotary import Rotary
from tandem.actors.llm.runners.torch_blocks import Arithmetic, Projection, Step, Sublayer
from tandem.actors.llm.weights.decoder import Attention, Decoder, Experts, FeedForward, Layer, Recurrence
from tandem.actors.llm.weights.families import describe
from tandem.actors.slices import pause_point


def add_image_features(x: Tensor, batch: Batch, depth: int) -> None:
    """At depth 0 they replace the embeddings; Qwen3-VL has more, to add after each of its first layers."""
    for part in batch.images:
        features = part.image.features()
        if depth == 0:
            x[part.rows] = features[0][part.taken].to(x)
        elif depth < len(features):
            x[part.rows] += features[depth][part.taken].to(x)


class _LayerInputs:
    def __init__(self, decoder: Decoder, arithmetic: Arithmetic) -> None:
        source: Any = decoder.layer_embeddings
        self._table = source.table
        self._project = arithmetic.projection([source.projection])
        self._norm = arithmetic.norm(source.norm)
        self._layer_count = len(decoder.layers)

    def __call__(self, tokens: Tensor, x: Tensor) -> Tensor:
        shape = (len(x), self._layer_count, -1)
        projected = self._norm((self._project(x) * x.shape[1] ** -0.5).reshape(shape))
        looked_up: Tensor = self._table(tokens).view(shape)
        return (projected + looked_up) * math.sqrt(0.5)


class BatchedRunner(KvStates):
    def __init__(self, model: Any, int8: Quantiser | None, cache_dtype: torch.dtype) -> None:
        decoder = describe(model)
        super().__init__(decoder.cache_shapes, cache_dtype, model.device)
        self._arithmetic = Arithmetic(torch.float32 if int8 else cache_dtype, int8)
        self._config = decoder.config
        self._recurrent_bytes = decoder.recurrent_bytes
        self.can_rewind = not self._recurrent_bytes
        self._settle = partial(synchronise, model.device)
        self._rotary = Rotary(decoder)
        self._embeddings = decoder.embeddings  # it stays a view of the mapped checkpoint
        self._embedding_scale = decoder.embedding_scale
        self._layer_inputs = _LayerInputs(decoder, self._arithmetic) if decoder.layer_embeddings else None
        self._residual_scale = decoder.residual_scale
        self._layers = [self._sublayers(layer, index) for index, layer in enumerate(decoder.layers)]
        self._head = self._output_head(decoder)
        self._logit_divisor = decoder.logit_divisor
        self._logit_cap = decoder.logit_cap
        self.after_layer: Callable[[], object] = lambda: None
        self.graphs: Graphs | None = None

    def use_graphs(self) -> None:
        self.graphs = Graphs([sublayer for layer in self._layers for sublayer in layer])

    def new_state(self) -> KvState:
        state = super().new_state()
        if self._recurrent_bytes:
            state.recurrent = self._new_recurrent_state()
        return state

    def state_bytes(self, length: int) -> int:
        return super().state_bytes(length) + self._recurrent_bytes

    @torch.inference_mode()
    def run(self, spans: Sequence[Span]) -> Tensor:
        batch = Batch([], [], [])
        for span in spans:
            self._make_room(span.state, span.state.length + len(span.tokens))
            batch.add(span, span.state.length)
        step = self._begin(batch)
        if self.graphs and self.graphs.can_run(step):
            self.graphs.run(step)
        else:
            self._run_layers(step)
        for span in spans:
            span.state.length += len(span.tokens)
        return self._logits(step.x[batch.wanted])

    def _run_layers(self, step: Step) -> None:
        batch = step.batch
        for depth, sublayers in enumerate(self._layers, start=1):
            is_only_cached = depth == len(self._layers) and not batch.wanted  # nothing reads this layer's output
            for sublayer in sublayers[:1] if is_only_cached else sublayers:
                sublayer(step)
                pause_point(self._settle)
            add_image_features(step.x, batch, depth)
            self.after_layer()

    def _begin(self, batch: Batch) -> Step:
        tokens = torch.tensor(batch.tokens, device=self._device)
        if batch.images:
            tokens[tokens < 0] = self._embeddings.padding_idx or 0
        x = self._embeddings(tokens).to(self._arithmetic.dtype)
        add_image_features(x, batch, depth=0)
        if self._embedding_scale != 1:
            x *= self._embedding_scale
        return Step(
            batch,
            x,
            angles=self._rotary.angles(batch, like=x),
            query_scales=self._rotary.query_scales(batch, like=x),
            visible_ends=batch.visible_ends(),
            layer_inputs=self._layer_inputs(tokens, x) if self._layer_inputs else None,
        )

    def _logits(self, x: Tensor) -> Tensor:
        if not len(x):
            return torch.empty(0, 0)
        logits = self._head(x).float()
        if self._logit_divisor != 1:
            logits /= self._logit_divisor
        if self._logit_cap:
            logits = (logits / self._logit_cap).tanh_() * self._logit_cap
        return logits

    def _sublayers(self, layer: Layer, index: int) -> list[Sublayer]:
        sublayers = []
        if isinstance(layer.mixer, Recurrence):
            sublayers.append(self._recurrence(layer.mixer))
        else:
            sublayers.append(self._attention(layer.mixer))
        if isinstance(layer.mlp, Experts):
            sublayers.append(self._experts(layer.mlp))
        else:
            sublayers.append(self._feed_forward(layer.mlp))
        if layer.layer_input:
            sublayers.append(torch_blocks.layer_input(layer.layer_input, self._arithmetic, index))
        if layer.output_scale != 1:
            sublayers.append(torch_blocks.scaling(layer.output_scale))
        return sublayers

    def _attention(self, source: Attention) -> Sublayer:
        return torch_blocks.TorchAttention(source, self._arithmetic, self._residual_scale)

    def _recurrence(self, source: Recurrence) -> Sublayer:
        return torch_blocks.recurrence(source, self._arithmetic)

    def _new_recurrent_state(self) -> Any:
        return DynamicCache(config=self._config)

    def _feed_forward(self, source: FeedForward) -> Sublayer:
        return torch_blocks.feed_forward(source, self._arithmetic, self._residual_scale)

    def _experts(self, source: Experts) -> Sublayer:
        return torch_blocks.experts(source.forward)

    def _output_head(self, decoder: Decoder) -> Projection:
        norm = self._arithmetic.norm(decoder.norm)
        head = self._arithmetic.projection([decoder.head])
        return lambda x: head(norm(x))

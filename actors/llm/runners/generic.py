"""Any causal model that transformers can run, on transformers' own caches: one forward a sequence a step."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer
from transformers.modeling_layers import GradientCheckpointingLayer

from tandem.actors.devices import pause_before
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.batched import add_image_features
from tandem.actors.llm.runners.int8 import Quantiser, quantise_in_place
from tandem.actors.llm.runners.torch_blocks import cache_argument


def _tensor_bytes(value: object) -> int:
    if isinstance(value, Tensor):
        return value.nbytes
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_tensor_bytes, value)) if isinstance(value, list) else 0


class GenericRunner:
    def __init__(self, model: Any, quantise: Quantiser | None = None) -> None:
        if quantise:
            quantise_in_place(model, quantise)
        self._model = model
        self._cache_argument = cache_argument(model)
        pause_before(model, GradientCheckpointingLayer, model.device)  # the base class of every decoder layer
        self.can_rewind = all(type(layer) is DynamicLayer for layer in self.new_state().layers)
        self._fixed_bytes, self._token_bytes = self._measure_cache()

    def new_state(self) -> Any:
        return DynamicCache(config=self._model.config)

    @torch.inference_mode()
    def copy_state(self, state: Any, length: int) -> Any:
        twin = copy.deepcopy(state)
        self.rewind(twin, length)
        return twin

    def rewind(self, state: Any, length: int) -> None:
        if self.can_rewind and length < state.get_seq_length():
            state.crop(length - state.get_seq_length())

    def state_bytes(self, length: int) -> int:
        return self._fixed_bytes + self._token_bytes * length

    @torch.inference_mode()
    def run(self, spans: Sequence[Span]) -> Tensor:
        logits = []
        for span in spans:
            output = self._model(
                **self._inputs(span),
                **{self._cache_argument: span.state},
                use_cache=True,
                logits_to_keep=max(span.logit_rows, 1),
            )
            if span.logit_rows:
                logits.append(output.logits[0, -span.logit_rows :].float())
        return torch.cat(logits) if logits else torch.empty(0, 0)

    def _inputs(self, span: Span) -> dict[str, Tensor]:
        if not span.images:
            return {"input_ids": torch.tensor([span.tokens], device=self._model.device)}
        batch = Batch([], [], [])
        batch.add(span, span.state.get_seq_length())
        tokens = torch.tensor([batch.tokens], device=self._model.device)
        embeddings = self._model.get_input_embeddings()(tokens.clamp(min=0))
        add_image_features(embeddings[0], batch, depth=0)
        inputs = {"inputs_embeds": embeddings}
        if grid := batch.grid_positions():
            inputs["position_ids"] = torch.tensor(grid, device=tokens.device)[:, None]
        return inputs

    def _measure_cache(self) -> tuple[int, int]:
        """Bytes that a cache takes at any length, and bytes a token: an upper bound for sliding windows."""
        state = self.new_state()
        sizes = []
        for _ in range(2):
            self.run([Span(state, [0], 0)])
            sizes.append(_tensor_bytes([vars(layer) for layer in state.layers]))
        return 2 * sizes[0] - sizes[1], sizes[1] - sizes[0]

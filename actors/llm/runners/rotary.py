"""A step's rotary embeddings, from the model's own module, so that every kind of scaling is transformers'."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.weights.decoder import Decoder
from tandem.actors.llm.weights.families import FAMILIES


@dataclass(frozen=True, slots=True)
class Angles:
    cos: Tensor  # [rows, size]; the size may be less than a head's, whose rest is not turned
    sin: Tensor


def long_rope_switch(config: Any) -> int | None:
    """LongRoPE has other frequencies, from the first token on, for a sequence that is longer than this."""
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    if rope.get("rope_type") != "longrope":
        return None
    return int(rope["original_max_position_embeddings"])


class Rotary:
    def __init__(self, decoder: Decoder) -> None:
        self._module = decoder.rotary
        self._kinds = {attention.rotary for attention in decoder.attentions if attention.rotary is not None}
        self._switch = long_rope_switch(decoder.config)
        self._rope = decoder.config.rope_parameters or {}
        self._has_half_angles = FAMILIES[decoder.config.model_type].half_angles

    def angles(self, batch: Batch, like: Tensor) -> dict[str, Angles]:
        """For each kind of layer."""
        return {kind: self._angles(kind, batch, like) for kind in self._kinds}

    def query_scales(self, batch: Batch, like: Tensor) -> Tensor | None:
        """[rows]. Ministral 3 sharpens its attention each time that a sequence passes its original length again."""
        if not (beta := self._rope.get("llama_4_scaling_beta")):
            return None
        lengths = torch.tensor(batch.positions, device=like.device) // self._rope["original_max_position_embeddings"]
        scales: Tensor = 1 + beta * torch.log1p(lengths.float())
        return scales.to(like.dtype)

    def _angles(self, kind: str, batch: Batch, like: Tensor) -> Angles:
        if grid := batch.grid_positions():
            return self._at(kind, [[axis] for axis in grid], like)
        if self._switch is None:
            return self._at(kind, [batch.positions], like)
        is_long = [span.long_rope for span, _ in batch.spans for _ in span.tokens]
        if all(is_long) or not any(is_long):
            return self._on_one_side(kind, batch.positions, like, is_long=is_long[0])
        short_positions = [0 if long else position for position, long in zip(batch.positions, is_long, strict=True)]
        short = self._on_one_side(kind, short_positions, like, is_long=False)
        long = self._on_one_side(kind, batch.positions, like, is_long=True)
        rows = torch.tensor(is_long, device=like.device)[:, None]
        return Angles(torch.where(rows, long.cos, short.cos), torch.where(rows, long.sin, short.sin))

    def _on_one_side(self, kind: str, positions: list[int], like: Tensor, *, is_long: bool) -> Angles:
        """Of LongRoPE's switch. The module goes by the highest position that it is given, so it gets one more."""
        angles = self._at(kind, [[*positions, self._switch if is_long else 0]], like)
        return Angles(angles.cos[:-1], angles.sin[:-1])

    def _at(self, kind: str, positions: list[Any], like: Tensor) -> Angles:
        kinds = [kind] if kind else []
        cos, sin = self._module(like, torch.tensor(positions, device=like.device), *kinds)
        if self._has_half_angles:
            cos, sin = cos.tile(2), sin.tile(2)
        return Angles(cos[0].contiguous(), sin[0].contiguous())

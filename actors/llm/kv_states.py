"""KV caches that grow a block at a time and can be cut back, shared by the two fast runners."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from tandem.actors.llm.runner import Span

_BLOCK_TOKENS = 256  # a cache grows by this much, so a decode step copies nothing


@dataclass(slots=True)
class KvState:
    layers: list[Tensor] = field(default_factory=list)  # each [2, kv_heads, capacity, head_dim]
    length: int = 0


def capacity_for(length: int) -> int:
    return -(-length // _BLOCK_TOKENS) * _BLOCK_TOKENS


class KvStates:
    can_rewind = True  # sliding-window layers keep all their keys here, and mask the old ones

    def __init__(self, layers: int, kv_heads: int, head_dim: int, dtype: torch.dtype, device: torch.device) -> None:
        self._layer_count, self._kv_heads, self._head_dim = layers, kv_heads, head_dim
        self._cache_dtype, self._device = dtype, device

    def new_state(self) -> KvState:
        return KvState([self._allocate(0) for _ in range(self._layer_count)])

    def copy_state(self, state: KvState, length: int) -> KvState:
        copy = KvState(list(state.layers), length)
        self._reallocate(copy, capacity_for(length))
        return copy

    def rewind(self, state: KvState, length: int) -> None:
        state.length = length

    def state_bytes(self, length: int) -> int:
        return (
            capacity_for(length) * self._layer_count * 2 * self._kv_heads * self._head_dim * self._cache_dtype.itemsize
        )

    def _pack(self, spans: Sequence[Span]) -> "Packed":
        packed = Packed([], [], [])
        for span in spans:
            end = span.state.length + len(span.tokens)
            self._make_room(span.state, end)
            packed.tokens.extend(span.tokens)
            packed.positions.extend(range(span.state.length, end))
            packed.wanted.extend(range(len(packed.tokens) - span.logit_rows, len(packed.tokens)))
        return packed

    def _make_room(self, state: KvState, length: int) -> None:
        """One block too many is left alone: a rejected guess at a block's edge must not copy the cache twice."""
        if not 0 <= state.layers[0].shape[2] - capacity_for(length) <= _BLOCK_TOKENS:
            self._reallocate(state, capacity_for(length))

    def _allocate(self, capacity: int) -> Tensor:
        return torch.empty(2, self._kv_heads, capacity, self._head_dim, dtype=self._cache_dtype, device=self._device)

    @torch.inference_mode()
    def _reallocate(self, state: KvState, capacity: int) -> None:
        used = capacity_for(state.length)  # whole blocks, since the native runner interleaves neighbouring keys
        for index, old in enumerate(state.layers):  # a layer at a time, so two whole caches never coexist
            state.layers[index] = self._allocate(capacity)
            state.layers[index][:, :, :used] = old[:, :, :used]


@dataclass(frozen=True, slots=True)
class Packed:
    """A step's spans laid end to end, with no padding."""

    tokens: list[int]
    positions: list[int]
    wanted: list[int]  # the rows whose logits are asked for

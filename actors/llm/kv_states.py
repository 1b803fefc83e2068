"""KV caches that grow a page at a time and can be cut back, shared by the two fast runners."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.decoder import CacheShape

_PAGE_TOKENS = 256  # a cache grows by this much, so a decode step copies nothing


@dataclass(slots=True)
class KvState:
    layers: list[Tensor] = field(default_factory=list)  # each [2, kv_heads, capacity, head_size]
    length: int = 0
    recurrent: Any = None  # transformers' cache, for the layers that keep no keys


def capacity_for(length: int) -> int:
    return -(-length // _PAGE_TOKENS) * _PAGE_TOKENS


def values_per_token(shapes: Sequence[CacheShape]) -> int:
    return sum(2 * shape.kv_heads * shape.head_size for shape in shapes)


class PagedStates:
    can_rewind = True  # sliding-window layers keep all their keys here, and mask the old ones

    def __init__(self, shapes: Sequence[CacheShape], dtype: torch.dtype, device: torch.device) -> None:
        self._shapes = shapes
        self._token_bytes = values_per_token(shapes) * dtype.itemsize
        self._cache_dtype = dtype
        self._device = device

    def new_state(self) -> KvState:
        return KvState([self._allocate(shape, 0) for shape in self._shapes])

    @torch.inference_mode()
    def copy_state(self, state: KvState, length: int) -> KvState:
        twin = KvState(list(state.layers), length, copy.deepcopy(state.recurrent))
        self._reallocate(twin, capacity_for(length))
        return twin

    def rewind(self, state: KvState, length: int) -> None:
        state.length = length

    def state_bytes(self, length: int) -> int:
        return capacity_for(length) * self._token_bytes

    def _make_room(self, state: KvState, length: int) -> None:
        """One page too many is left alone: a rejected draft at a page's edge must not copy the cache twice."""
        if not 0 <= state.layers[0].shape[2] - capacity_for(length) <= _PAGE_TOKENS:
            self._reallocate(state, capacity_for(length))

    def _allocate(self, shape: CacheShape, capacity: int) -> Tensor:
        size = (2, shape.kv_heads, capacity, shape.head_size)
        return torch.empty(size, dtype=self._cache_dtype, device=self._device)

    @torch.inference_mode()
    def _reallocate(self, state: KvState, capacity: int) -> None:
        used = capacity_for(state.length)  # whole pages, since the native runner interleaves neighbouring keys
        for index, old in enumerate(state.layers):  # a layer at a time, so two whole caches never coexist
            state.layers[index] = self._allocate(self._shapes[index], capacity)
            state.layers[index][:, :, :used] = old[:, :, :used]

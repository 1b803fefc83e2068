"""KV caches that are each a sequence's own, grow a page at a time and can be cut back."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.weights.decoder import CacheShape
from tandem.actors.machine import return_freed_memory

PAGE_TOKENS = 256  # a cache grows by this much, so a decode step copies nothing; flash attention's pages are no smaller


@dataclass(slots=True)
class KvState:
    layers: list[Tensor] = field(default_factory=list)  # each [2, kv_heads, capacity, head_size]
    length: int = 0
    recurrent: Any = None  # for the layers that keep no keys: the kernels' floats, or transformers' cache


def capacity_for(length: int) -> int:
    return -(-length // PAGE_TOKENS) * PAGE_TOKENS


def _position_size(shape: CacheShape, dtype: torch.dtype) -> int:
    """In 8 bits, each key and each value has a float scale too."""
    return shape.head_size + 4 if dtype == torch.uint8 else shape.head_size


def token_bytes(shapes: Sequence[CacheShape], dtype: torch.dtype) -> int:
    return sum(2 * shape.kv_heads * _position_size(shape, dtype) for shape in shapes) * dtype.itemsize


class KvStates:
    can_rewind = True  # sliding-window layers keep all their keys here, and mask the old ones

    def __init__(self, shapes: Sequence[CacheShape], dtype: torch.dtype, device: torch.device) -> None:
        self._shapes = shapes
        self.token_bytes = token_bytes(shapes, dtype)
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
        return capacity_for(length) * self.token_bytes

    def copy_chunk(self, state: KvState, start: int, end: int) -> Callable[[], bytes]:
        """What these positions hold now, to be fetched on any thread."""
        content = self._read_chunk(state, start, end)
        return lambda: content

    def reserve(self, state: KvState, length: int) -> None:
        self._make_room(state, length)

    @torch.inference_mode()
    def write_chunk(self, state: KvState, start: int, end: int, chunk: bytearray) -> None:
        """Into reserved room. The state then ends where the chunk does."""
        targets = self._chunk(state, start, end)
        values = torch.frombuffer(chunk, dtype=self._cache_dtype)
        for target, part in zip(targets, values.split([target.numel() for target in targets]), strict=True):
            target.copy_(part.view(target.shape))
        state.length = end

    def read_ending(self, state: KvState, start: int, end: int) -> bytes:
        """A last chunk, which the state may only partly fill, and then the kernels' recurrent layers."""
        recurrent: bytes = state.recurrent.numpy().tobytes()
        return (self._read_chunk(state, start, end) if end > start else b"") + recurrent

    @torch.inference_mode()
    def write_ending(self, state: KvState, start: int, end: int, ending: bytearray) -> None:
        size = (end - start) * self.token_bytes
        if size:
            self.write_chunk(state, start, end, ending[:size])
        state.recurrent.copy_(torch.frombuffer(ending, dtype=torch.float32, offset=size))

    def _chunk(self, state: KvState, start: int, end: int) -> list[Tensor]:
        """Views. Both ends are multiples of 32, since the native runner interleaves that many positions."""
        return [layer[:, :, start:end] for layer in state.layers]

    def _read_chunk(self, state: KvState, start: int, end: int) -> bytes:
        parts = [part.flatten().view(torch.uint8) for part in self._chunk(state, start, end)]
        return torch.cat(parts).cpu().numpy().tobytes()

    def _make_room(self, state: KvState, length: int) -> None:
        """One page too many is left alone: a rejected draft at a page's edge must not copy the cache twice."""
        if not 0 <= state.layers[0].shape[2] - capacity_for(length) <= PAGE_TOKENS:
            self._reallocate(state, capacity_for(length))
            return_freed_memory()  # a growing cache never fits the holes that it leaves

    def _allocate(self, shape: CacheShape, capacity: int) -> Tensor:
        size = (2, shape.kv_heads, capacity, _position_size(shape, self._cache_dtype))
        return torch.empty(size, dtype=self._cache_dtype, device=self._device)

    @torch.inference_mode()
    def _reallocate(self, state: KvState, capacity: int) -> None:
        used = capacity_for(state.length)  # whole pages, since the native runner interleaves neighbouring keys
        for index, old in enumerate(state.layers):  # a layer at a time, so two whole caches never coexist
            state.layers[index] = self._allocate(self._shapes[index], capacity)
            state.layers[index][:, :, :used] = old[:, :, :used]

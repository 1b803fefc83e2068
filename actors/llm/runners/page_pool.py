"""One block of device memory that holds every sequence's keys and values, in pages."""

import gc
from collections import Counter, deque
from collections.abc import Sequence

import torch
from torch import Tensor

from tandem.actors.errors import FailedError
from tandem.actors.llm.runners.kv_states import PAGE_TOKENS
from tandem.actors.llm.weights.decoder import CacheShape


class Page:
    """It is free again once no state holds it."""

    __slots__ = ("_free_numbers", "is_shared", "number")

    def __init__(self, number: int, free_numbers: deque[int]) -> None:
        self.number = number
        self.is_shared = False  # once it has been, whoever would write into it takes a copy
        self._free_numbers = free_numbers

    def __del__(self) -> None:
        self._free_numbers.append(self.number)


class PagePool:
    """The decode thread and the decider's both take pages, each by one atomic `pop`."""

    def __init__(self, shapes: Sequence[CacheShape], pages: int, dtype: torch.dtype, device: torch.device) -> None:
        # Layers of one shape share a tensor, so that a page is copied in one operation and not in one for each layer.
        blocks = {
            shape: torch.empty(
                (pages, layers, 2, PAGE_TOKENS, shape.kv_heads, shape.head_size), dtype=dtype, device=device
            )
            for shape, layers in Counter(shapes).items()
        }
        self._blocks = list(blocks.values())
        # Each is [pages, 2, PAGE_TOKENS, kv_heads, head_size].
        self.layers = [blocks[shape][:, shapes[:index].count(shape)] for index, shape in enumerate(shapes)]
        self._free_numbers = deque(reversed(range(pages)))

    @property
    def free_pages(self) -> int:
        return len(self._free_numbers)

    def take(self) -> Page:
        if not self._free_numbers:
            gc.collect()  # the traceback of a failed step may still hold its states
        try:
            return Page(self._free_numbers.pop(), self._free_numbers)
        except IndexError:
            raise FailedError("The model's cache has no free page. Ask again, or raise --cache-gib.") from None

    def copy_of(self, page: Page) -> Page:
        twin = self.take()
        for block in self._blocks:
            block[twin.number] = block[page.number]
        return twin

    def positions(self, page: Page, start: int, end: int) -> list[Tensor]:
        """Views of all that the page holds for these of its positions."""
        return [block[page.number, :, :, start:end] for block in self._blocks]

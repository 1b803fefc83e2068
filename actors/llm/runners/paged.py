"""The batched runner over a pool of pages: a step has as many operations for many sequences as for one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from tandem.actors.llm.runners.base import State
from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.host_copies import HostCopies
from tandem.actors.llm.runners.kv_states import PAGE_TOKENS, capacity_for
from tandem.actors.llm.runners.page_pool import Page, PagePool
from tandem.actors.llm.runners.page_tables import PageTables
from tandem.actors.llm.runners.paged_attention import PagedAttention
from tandem.actors.llm.runners.torch_blocks import Step, Sublayer
from tandem.actors.llm.weights.decoder import Attention
from tandem.actors.llm.weights.families import describe

# Beyond the scheduler's budget: for the decider `self`, for the checks at a load, and for a page while it is copied.
SPARE_TOKENS = 8_192


@dataclass(slots=True)
class PagedState:
    pages: list[Page] = field(default_factory=list)
    length: int = 0


def _page_count(length: int) -> int:
    return capacity_for(length) // PAGE_TOKENS


class PagedRunner(BatchedRunner):
    """For models without recurrent layers."""

    def __init__(self, model: Any, cache_dtype: torch.dtype, cache_tokens: int) -> None:
        pages = _page_count(cache_tokens + SPARE_TOKENS)
        self.pool = PagePool(describe(model).cache_shapes, pages, cache_dtype, model.device)
        self._host_copies = HostCopies(model.device)
        super().__init__(model, None, cache_dtype)

    def new_state(self) -> State:
        return PagedState()

    @torch.inference_mode()
    def copy_state(self, state: State, length: int) -> State:
        """Whole pages are shared, so a common prefix is in memory once."""
        pages = state.pages[: length // PAGE_TOKENS]
        for page in pages:
            page.is_shared = True
        if length % PAGE_TOKENS:
            pages.append(self.pool.copy_of(state.pages[len(pages)]))
        return PagedState(pages, length)

    def rewind(self, state: State, length: int) -> None:
        state.length = length
        del state.pages[_page_count(length) :]

    def copy_chunk(self, state: State, start: int, end: int) -> Callable[[], bytes]:
        """Only a copy within the device is made at once."""
        content = torch.cat([part.reshape(-1) for part in self._chunk(state, start, end)])
        return self._host_copies.later(content.view(torch.uint8))

    def _chunk(self, state: State, start: int, end: int) -> list[Tensor]:
        """No chunk crosses a page's edge."""
        index, offset = divmod(start, PAGE_TOKENS)
        return self.pool.positions(state.pages[index], offset, offset + end - start)

    @torch.inference_mode()
    def _make_room(self, state: State, length: int) -> None:
        pages = state.pages
        next_written = state.length // PAGE_TOKENS
        if next_written < len(pages) and pages[next_written].is_shared:  # it was rewound into that page
            pages[next_written] = self.pool.copy_of(pages[next_written])
        while len(pages) < _page_count(length):
            pages.append(self.pool.take())

    def _begin(self, batch: Batch) -> Step:
        step = super()._begin(batch)
        step.page_tables = PageTables(batch, self._device)
        return step

    def _attention(self, source: Attention) -> Sublayer:
        return PagedAttention(source, self._arithmetic, self._residual_scale, self.pool.layers[source.cache])

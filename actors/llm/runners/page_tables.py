"""Where in the pool a step's rows are written, and what each may see. All layers share one step's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from tandem.actors.llm.runners.batch import Batch
from tandem.actors.llm.runners.kv_states import PAGE_TOKENS

MAX_GATHERED_TOKENS = 65_536  # of one layer's cache, padding included, unless one sequence alone has more
_MAX_PADDED_ROWS = 18  # a longer span is a prompt's chunk, and padding others to it would cost more than a call


@dataclass(frozen=True, slots=True)
class PaddedGroup:
    """Sequences that attend in one padded call."""

    rows: Tensor  # [sequences, queries], of the step; a short span repeats its last
    pages: Tensor  # [sequences, seen]
    offsets: Tensor  # [sequences, seen], within those pages
    is_visible: Tensor  # [sequences, 1, queries, seen]
    kept: Tensor  # the places in `rows`, flattened, that are no repeats


class PageTables:
    def __init__(self, batch: Batch, device: torch.device) -> None:
        self._device = device
        self._positions = np.array(batch.positions)
        self._image_ends = batch.visible_ends()
        self._counts = np.array([len(span.tokens) for span, _ in batch.spans])
        self._first_rows = np.array([rows.start for _, rows in batch.spans])
        self._lengths = self._positions[self._first_rows] + self._counts
        self._numbers = np.zeros((len(batch.spans), max(len(span.state.pages) for span, _ in batch.spans)), np.int64)
        for numbers, (span, _) in zip(self._numbers, batch.spans, strict=True):
            numbers[: len(span.state.pages)] = [page.number for page in span.state.pages]
        self._padded: dict[tuple[int | None, bool], list[PaddedGroup]] = {}

        owners = np.repeat(np.arange(len(batch.spans)), self._counts)
        self.written_pages = self._on_device(self._numbers[owners, self._positions // PAGE_TOKENS])  # [rows]
        self.written_offsets = self._on_device(self._positions % PAGE_TOKENS)

        # The rest is in the form that torch's `varlen_attn` takes.
        self.numbers = self._on_device(self._numbers.astype(np.int32))  # [sequences, pages]
        self.lengths = self._on_device(self._lengths.astype(np.int32))
        self.row_bounds = self._on_device(np.array([0, *accumulate(self._counts)], np.int32))
        self.length_bounds = self._on_device(np.array([0, *accumulate(self._lengths)], np.int32))
        self.most_rows = int(self._counts.max())
        self.longest = int(self._lengths.max())

    def padded_groups(self, window: int | None, sees_whole_images: bool) -> list[PaddedGroup]:
        """A step that only decodes has one, however many its sequences, up to MAX_GATHERED_TOKENS."""
        kind = (window, sees_whole_images)
        if kind not in self._padded:
            ends = np.array(self._image_ends) if sees_whole_images and self._image_ends else self._positions + 1
            earliest = np.maximum(0, self._positions - window + 1) if window else np.zeros_like(self._positions)
            groups = self._groups(self._lengths - earliest[self._first_rows])
            self._padded[kind] = [self._padded_group(group, earliest, ends) for group in groups]
        return self._padded[kind]

    def _groups(self, seen_counts: np.ndarray) -> Iterator[list[int]]:
        group: list[int] = []
        for sequence in map(int, np.argsort(-seen_counts, kind="stable")):
            if self._counts[sequence] > _MAX_PADDED_ROWS:
                yield [sequence]
                continue
            if group and (len(group) + 1) * seen_counts[group[0]] > MAX_GATHERED_TOKENS:
                yield group
                group = []
            group.append(sequence)
        if group:
            yield group

    def _padded_group(self, group: Sequence[int], earliest: np.ndarray, ends: np.ndarray) -> PaddedGroup:
        """Each row sees the positions from its `earliest` up to its end."""
        sequences = np.array(group)[:, None]
        counts, lengths = self._counts[sequences], self._lengths[sequences]
        places = np.arange(counts.max())
        rows = self._first_rows[sequences] + np.minimum(places, counts - 1)
        first_seen = earliest[rows[:, :1]]
        seen = first_seen + np.arange((lengths - first_seen).max())
        # Padding repeats a position of its own: a mask would not hide a NaN in memory that was never written.
        read = np.minimum(seen, lengths - 1)
        by_key = self._on_device(seen)[:, None, None, :]
        lowest, highest = (self._on_device(bound[rows])[:, None, :, None] for bound in (earliest, ends))
        return PaddedGroup(
            rows=self._on_device(rows),
            pages=self._on_device(self._numbers[sequences, read // PAGE_TOKENS]),
            offsets=self._on_device(read % PAGE_TOKENS),
            is_visible=(lowest <= by_key) & (by_key < highest),
            kept=self._on_device(np.flatnonzero(places < counts)),
        )

    def _on_device(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self._device)

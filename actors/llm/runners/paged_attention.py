"""Attention for all of a step's sequences in one call, over the pool of pages."""

import torch
from torch import Tensor
from torch.backends.cuda import SDPAParams, can_use_flash_attention
from torch.nn.functional import scaled_dot_product_attention

from tandem.actors.llm.runners.page_tables import PaddedGroup, PageTables
from tandem.actors.llm.runners.torch_blocks import Arithmetic, Step, TorchAttention
from tandem.actors.llm.weights.decoder import Attention


def reads_pages_in_place(layer: Tensor) -> bool:
    """Whether torch's flash kernel takes this card, this precision and these heads."""
    if not layer.is_cuda:
        return False
    example = layer.new_empty((1, 1, 1, layer.shape[-1]))
    return can_use_flash_attention(SDPAParams(example, example, example, None, 0.0, False, False))


class PagedAttention(TorchAttention):
    def __init__(self, source: Attention, arithmetic: Arithmetic, residual_scale: float, layer: Tensor) -> None:
        """`layer` is its cache in the pool: [pages, 2, page's tokens, kv_heads, head_size]."""
        super().__init__(source, arithmetic, residual_scale)
        self._layer = layer
        self._reads_in_place = reads_pages_in_place(layer)

    def _mix(self, queries: Tensor, entries: Tensor | None, mixed: Tensor, step: Step) -> None:
        tables: PageTables = step.page_tables
        if entries is not None:
            by_row = entries.permute(2, 0, 1, 3).to(self._layer.dtype)
            self._layer[tables.written_pages, :, tables.written_offsets] = by_row
        if self._reads_in_place and not (self._sees_whole_images and step.visible_ends):
            mixed.copy_(self._attend_in_place(queries, tables))
            return
        for group in tables.padded_groups(self._window, self._sees_whole_images):
            rows = group.rows.flatten()[group.kept]
            mixed[rows] = self._attend_gathered(queries, group)[group.kept]

    def _attend_in_place(self, queries: Tensor, tables: PageTables) -> Tensor:
        from torch.nn.attention.varlen import varlen_attn  # it imports torch's compiler, which a CPU is spared

        mixed = varlen_attn(
            queries.contiguous(),
            self._layer[:, 0],
            self._layer[:, 1],
            tables.row_bounds,
            tables.length_bounds,
            tables.most_rows,
            tables.longest,
            scale=self._scale,
            window_size=(self._window - 1 if self._window else -1, 0),  # beside the row's own position
            enable_gqa=True,
            seqused_k=tables.lengths,
            block_table=tables.numbers,
        )
        assert isinstance(mixed, Tensor)
        return mixed

    def _attend_gathered(self, queries: Tensor, group: PaddedGroup) -> Tensor:
        """[sequences * queries, heads, head_size], on a copy of what the sequences see."""
        sequences, count = group.rows.shape
        kv_heads, head_size = self._shape.kv_heads, self._shape.head_size
        keys, values = self._layer[group.pages, :, group.offsets].permute(2, 0, 3, 1, 4)
        # The heads that share a key head stand in as more of its query rows, as in `TorchAttention`.
        grouped = queries[group.rows].transpose(1, 2).reshape(sequences, kv_heads, -1, head_size)
        is_visible = torch.tile(group.is_visible, (self._heads // kv_heads, 1))
        mixed = scaled_dot_product_attention(grouped, keys, values, attn_mask=is_visible, scale=self._scale)
        return mixed.reshape(sequences, self._heads, count, head_size).transpose(1, 2).flatten(0, 1)

"""Turns linear layers into the kernels' matrices, a few rows at a time."""

import ctypes
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import pad

from tandem.actors.llm.kernels.library import FORMATS, CMatrix, aligned
from tandem.actors.llm.weights.gguf.modules import GgufLinear
from tandem.actors.llm.weights.packed_files import Bytes, PackedFiles

_ROWS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Matrix:
    struct: CMatrix
    panels: Bytes  # what it points to


def _float_rows(part: nn.Linear, rows: slice) -> Tensor:
    values = part.floats(rows) if isinstance(part, GgufLinear) else part.weight.detach()[rows].float()
    return pad(values, (0, aligned(part.in_features) - part.in_features)).contiguous()


@dataclass(slots=True)
class Packer:
    kernels: ctypes.CDLL
    in_four_bits: bool = False  # of weights that come as floats
    vocabulary_size: int = 0  # tells the output head, which loses most in four bits, and stays in eight
    files: PackedFiles | None = None
    after_reading: Callable[[], object] = lambda: None

    def matrices(self, parts: Sequence[nn.Linear]) -> list[Matrix]:
        """One for each run of parts in the same format."""
        runs = [(name, list(run)) for name, run in groupby(parts, self._format_of)]
        sizes = [sum(part.out_features for part in run) for _, run in runs[:-1]]
        if any(size != aligned(size) for size in sizes):  # padding would stand between their outputs
            runs = [("Q8_0", list(parts))]
        return [self._matrix(name, run) for name, run in runs]

    def _format_of(self, part: nn.Linear) -> str:
        if isinstance(part, GgufLinear) and part.tensor.is_quantised:
            return part.tensor.type_name if part.tensor.type_name in FORMATS else "Q8_0"
        if self.in_four_bits and part.out_features != self.vocabulary_size:
            return "Q4_1"
        return "INT8"

    def _matrix(self, format_name: str, parts: list[nn.Linear]) -> Matrix:
        outputs = aligned(sum(part.out_features for part in parts))
        struct = CMatrix(None, None, FORMATS.index(format_name), outputs, aligned(parts[0].in_features))
        size = self.kernels.matrix_bytes(struct)

        def packed() -> Bytes:
            panels = np.zeros(size, np.uint8)
            struct.panels = panels.ctypes.data
            self._fill(struct, parts)
            self.after_reading()
            return panels

        panels = self.files.next(_label(format_name, parts), size, packed) if self.files else packed()
        struct.panels = panels.ctypes.data
        return Matrix(struct, panels)

    def _fill(self, matrix: CMatrix, parts: list[nn.Linear]) -> None:
        first = 0
        for part in parts:
            for start in range(0, part.out_features, _ROWS_AT_ONCE):
                rows = slice(start, start + _ROWS_AT_ONCE)
                if isinstance(part, GgufLinear) and part.tensor.type_name == FORMATS[matrix.format]:
                    blocks = np.ascontiguousarray(part.tensor.stored(rows))
                    self.kernels.pack_blocks(matrix, blocks.ctypes.data, blocks.shape[1], first + start, len(blocks))
                else:
                    floats = _float_rows(part, rows)
                    self.kernels.pack_floats(matrix, floats.data_ptr(), first + start, len(floats))
            first += part.out_features


def _label(format_name: str, parts: list[nn.Linear]) -> str:
    """With a sample of the weights, in case a later transformers lists a model's layers in another order."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(_float_rows(part, slice(0, 1)).numpy().tobytes())
    return f"{format_name}-{digest.hexdigest()[:12]}"

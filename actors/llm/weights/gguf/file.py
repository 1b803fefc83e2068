"""A GGUF file, or the parts of a split one. Tensors are mapped, and read a few rows at a time."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gguf import GGMLQuantizationType, GGUFReader, dequantize
from numpy.typing import NDArray
from torch import Tensor
from transformers.integrations.gguf import GgufHeader, read_gguf_metadata

from tandem.actors.errors import StartupError, first_line
from tandem.actors.gguf_names import parts_of

Rows = slice | NDArray[np.int64]

_LISTS_OF_TEXT = ("tokenizer.ggml.tokens", "tokenizer.ggml.merges")


@dataclass(frozen=True, slots=True)
class GgufTensor:
    shape: tuple[int, ...]
    type_name: str
    data: NDArray[np.uint8]  # [rows, bytes of a row]
    order: NDArray[np.int64] | None = None  # for each row, which of the file's it is

    @property
    def is_quantised(self) -> bool:
        return self.type_name not in ("F32", "F16", "BF16")

    def stored(self, rows: Rows) -> NDArray[np.uint8]:
        return self.data[rows if self.order is None else self.order[rows]]

    def floats(self, rows: Rows = slice(None)) -> Tensor:
        values = dequantize(self.stored(rows), GGMLQuantizationType[self.type_name])
        return torch.tensor(values).reshape(-1, *self.shape[1:])

    def with_halves_apart(self, head_size: int) -> "GgufTensor":
        """For Llama, llama.cpp puts the two rows that a rotary embedding turns together side by side."""
        order = np.arange(self.shape[0]).reshape(-1, head_size // 2, 2).swapaxes(1, 2).flatten()
        return replace(self, order=order)


class GgufFile:
    def __init__(self, path: Path) -> None:
        self.parts = parts_of(path)
        self.tensors: dict[str, GgufTensor] = {}
        self.metadata: dict[str, Any] = {}
        for part in self.parts:
            try:
                if self.metadata:
                    self._read_later_part(part)
                else:
                    self._read_first_part(part)
            except StartupError:
                raise
            except Exception as error:  # a damaged header fails wherever it is read
                raise _unreadable(part, error) from None

    def _read_first_part(self, part: Path) -> None:
        """With transformers' reader, since the gguf package's takes many seconds over a vocabulary."""
        header = GgufHeader.from_file(str(part))
        content = np.asarray(np.memmap(part, np.uint8, "r"))
        for info in header.tensors:
            start = header.data_start + info.offset
            if start + info.nbytes > len(content):
                raise StartupError(f"{part} is cut short; delete it and download it again.")
            self._add(info.name, info.shape, info.ggml_type, content[start : start + info.nbytes])
        self.metadata, _ = read_gguf_metadata(str(part), _LISTS_OF_TEXT)

    def _read_later_part(self, part: Path) -> None:
        """It names no architecture, which transformers' reader insists on."""
        for tensor in GGUFReader(part).tensors:
            shape = tuple(reversed(tensor.shape.tolist()))
            self._add(tensor.name, shape, tensor.tensor_type, np.asarray(tensor.data).view(np.uint8))

    def _add(self, name: str, shape: tuple[int, ...], ggml_type: int, data: NDArray[np.uint8]) -> None:
        self.tensors[name] = GgufTensor(shape, GGMLQuantizationType(ggml_type).name, data.reshape(shape[0], -1))


def _unreadable(part: Path, error: Exception) -> StartupError:
    cause = first_line(error).removeprefix(f"{part} ").partition(". ")[0]
    return StartupError(f"{part} is damaged, or no GGUF file that Tandem can read ({cause[:120]}).")

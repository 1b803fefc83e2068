"""A GGUF file, or the parts of a split one. Tensors are mapped, and read a few rows at a time."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType, dequantize
from numpy.typing import NDArray
from torch import Tensor

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import naming_damage, read_header
from tandem.actors.gguf_names import parts_of
from tandem.actors.gguf_support import is_bundled, is_readable
from tandem.actors.llm.weights.gguf.ollama_keys import in_llama_cpps_keys

Rows = slice | NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class GgufTensor:
    shape: tuple[int, ...]
    type_name: str
    data: NDArray[np.uint8]  # [rows, bytes of a row]
    order: NDArray[np.int64] | None = None  # for each row, which of the file's it is
    name: str = ""  # in the file

    @property
    def is_quantised(self) -> bool:
        return self.type_name not in ("F32", "F16", "BF16")

    def stored(self, rows: Rows) -> NDArray[np.uint8]:
        return self.data[rows if self.order is None else self.order[rows]]

    def floats(self, rows: Rows = slice(None)) -> Tensor:
        values = dequantize(self.stored(rows), GGMLQuantizationType[self.type_name])
        return torch.tensor(values).reshape(-1, *self.shape[1:])

    def taking(self, rows: NDArray[np.int64]) -> "GgufTensor":
        return replace(self, shape=(len(rows), *self.shape[1:]), order=rows if self.order is None else self.order[rows])

    def stacked(self) -> "GgufTensor":
        """Of experts: [experts, outputs, inputs] as [experts * outputs, inputs]."""
        rows = self.shape[0] * self.shape[1]
        return replace(self, shape=(rows, *self.shape[2:]), data=self.data.reshape(rows, -1))

    def with_halves_apart(self, head_size: int) -> "GgufTensor":
        """For Llama, llama.cpp puts the two rows that a rotary embedding turns together side by side."""
        order = np.arange(self.shape[0]).reshape(-1, head_size // 2, 2).swapaxes(1, 2).flatten()
        return self.taking(order)


class GgufFile:
    def __init__(self, path: Path) -> None:
        self.parts = parts_of(path)
        self.tensors: dict[str, GgufTensor] = {}
        keys, *_ = map(self._read_part, self.parts)
        with naming_damage(path):
            self.metadata = in_llama_cpps_keys(keys)

    def _read_part(self, part: Path) -> dict[str, Any]:
        header = read_header(part)
        with naming_damage(part):
            content = np.asarray(np.memmap(part, np.uint8, "r"))
            for entry in header.tensors:
                if not is_readable(entry):
                    if is_bundled(entry.name):
                        continue
                    raise _unreadable(part, entry.ggml_type)
                kind = GGMLQuantizationType(entry.ggml_type)
                block_size, block_bytes = GGML_QUANT_SIZES[kind]
                start = header.data_start + entry.offset
                end = start + math.prod(entry.shape) // block_size * block_bytes
                if end > len(content):
                    raise StartupError(f"{part} is cut short; delete it and download it again.")
                shape = entry.shape or (1,)
                rows = content[start:end].reshape(shape[0], -1)
                self.tensors[entry.name] = GgufTensor(shape, kind.name, rows, name=entry.name)
        return header.keys


def _unreadable(part: Path, ggml_type: int) -> StartupError:
    name = next((kind.name for kind in GGMLQuantizationType if kind == ggml_type), f"number {ggml_type}")
    return StartupError(
        f"{part} has tensors of the type {name}, which Tandem's own engine cannot read; choose another quantisation, "
        "or install llama-server, which Tandem then has run it."
    )

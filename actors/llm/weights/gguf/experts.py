"""One layer's experts in a file."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from tandem.actors.llm.weights.gguf.file import GgufTensor
from tandem.actors.llm.weights.gguf.modules import GgufExperts, GgufLinear


class StoredExperts:
    def __init__(self, tensors: Mapping[str, GgufTensor], layer: int, shape: tuple[int, int, int]) -> None:
        """`shape` is the number of experts, the hidden size, and an expert's. Raises KeyError and ValueError."""
        count, hidden, size = shape
        self._count = count
        shapes = {"gate": (size, hidden), "up": (size, hidden), "down": (hidden, size)}
        if f"blk.{layer}.ffn_gate_up_exps.weight" in tensors:
            shapes = {"gate_up": (2 * size, hidden), "down": (hidden, size)}
        self.weights: list[GgufTensor] = []
        self._biases: list[GgufTensor | None] = []
        for part, wanted in shapes.items():
            name = f"blk.{layer}.ffn_{part}_exps"
            if tensors[f"{name}.weight"].shape != (count, *wanted):
                raise ValueError(f"its tensor {name} has the wrong shape")
            self.weights.append(tensors[f"{name}.weight"].stacked())
            self._biases.append(tensors.get(f"{name}.bias"))

    @property
    def tensors(self) -> list[GgufTensor]:
        return [*self.weights, *filter(None, self._biases)]

    def in_file(self) -> GgufExperts:
        biases = [nn.Parameter(bias.floats().flatten(), requires_grad=False) if bias else None for bias in self._biases]
        *gate_up, down = map(GgufLinear, self.weights, biases)
        return GgufExperts(gate_up, down)

    def widened(self, module: Any, dtype: torch.dtype) -> dict[str, Tensor]:
        """As transformers' module has them."""
        *gate_up, down = (weight.floats().to(dtype).unflatten(0, (self._count, -1)) for weight in self.weights)
        if not hasattr(module, "gate_up_proj_bias"):
            return {"gate_up_proj": torch.cat(gate_up, dim=1), "down_proj": down}
        *gate_up_biases, down_bias = (bias.floats() for bias in self._biases if bias)
        return {
            "gate_up_proj": _in_turns(gate_up).mT.contiguous(),
            "gate_up_proj_bias": _in_turns(gate_up_biases),
            "down_proj": down.mT.contiguous(),
            "down_proj_bias": down_bias,
        }


def _in_turns(halves: list[Tensor]) -> Tensor:
    pairs: Tensor = torch.cat(halves, dim=1).unflatten(1, (2, -1)).transpose(1, 2)
    return pairs.flatten(1, 2)

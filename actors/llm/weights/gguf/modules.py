"""Layers whose weights stay in the file."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from tandem.actors.llm.weights.gguf.file import GgufTensor, Rows

_ROWS_AT_ONCE = 1024


class GgufLinear(nn.Linear):
    """The packer takes its blocks as they are. Anything else gets them widened."""

    def __init__(self, tensor: GgufTensor, bias: nn.Parameter | None) -> None:
        nn.Module.__init__(self)
        self.out_features, self.in_features = tensor.shape
        self.tensor = tensor
        self.register_parameter("bias", bias)

    @property
    def weight(self) -> Tensor:  # type: ignore[override]
        return self.tensor.floats()

    def floats(self, rows: Rows) -> Tensor:
        return self.tensor.floats(rows)

    def forward(self, input: Tensor) -> Tensor:
        starts = range(0, self.out_features, _ROWS_AT_ONCE)
        parts = [linear(input.float(), self.floats(slice(start, start + _ROWS_AT_ONCE))) for start in starts]
        out = torch.cat(parts, dim=-1)
        if self.bias is not None:
            out += self.bias
        return out.to(input.dtype)


class GgufEmbedding(nn.Module):
    padding_idx = None

    def __init__(self, tensor: GgufTensor, scale: float) -> None:
        super().__init__()
        self._tensor = tensor
        self._scale = scale

    def forward(self, tokens: Tensor) -> Tensor:
        return self._tensor.floats(tokens.numpy()) * self._scale


class GgufExperts(nn.Module):
    """For the packer alone. The gate and the other half are one stack, or two."""

    def __init__(self, gate_up: list[GgufLinear], down: GgufLinear) -> None:
        super().__init__()
        self.gate_up = nn.ModuleList(gate_up)
        self.down = down


class Reordering(nn.Module):
    """Stands before a layer whose inputs the file has in another order, since a block of weights cannot be parted."""

    def __init__(self, order: Tensor) -> None:
        super().__init__()
        self.order = order

    def forward(self, x: Tensor) -> Tensor:
        return x[..., self.order]

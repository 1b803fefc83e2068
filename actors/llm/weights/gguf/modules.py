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

"""Linear layers that are made of other weights."""

import torch
from torch import Tensor, nn

from tandem.actors.llm.weights.gguf.modules import GgufLinear


def linear_of(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = nn.Parameter(weight, requires_grad=False)
    if bias is not None:
        linear.bias = nn.Parameter(bias, requires_grad=False)
    return linear


def half_of_each_head(linear: nn.Linear, head_size: int, half: int) -> nn.Linear:
    rows = torch.arange(linear.out_features).view(-1, 2, head_size)[:, half].flatten()
    bias = None if linear.bias is None else nn.Parameter(linear.bias[rows], requires_grad=False)
    if isinstance(linear, GgufLinear):
        return GgufLinear(linear.tensor.taking(rows.numpy()), bias)
    return linear_of(linear.weight[rows], bias)

"""Linear layers with int8 weights, one scale an output row, on kernels.c or else on torch's kernels."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache, partial

import torch
from torch import Tensor, nn

from tandem.actors.llm.runners.native_linear import NativeLinear
from tandem.actors.llm.weights.gguf.modules import GgufLinear

Quantiser = Callable[[Sequence[nn.Linear]], nn.Module]  # the layers' outputs come side by side

_MIN_SIDE = 256  # gates and routers are small, sensitive, and often read by their `.weight`
_LEVELS = 127.0
_FINE = 254.0  # a rounding error lies within ±0.5, so this factor spreads it over the whole int8 range
_ROWS_AT_ONCE = 256  # keeps the float copy of a weight in the CPU's cache while it is quantised


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """[out, in] -> int8 [out, in] and float scales [out]."""
    values = torch.empty(weight.shape, dtype=torch.int8)
    scales = torch.empty(len(weight))
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        block = weight[rows].to(torch.float32, copy=True)
        scales[rows] = block.abs().amax(1).clamp_min_(1e-12) / _LEVELS
        values[rows] = block.div_(scales[rows, None]).round_()
    return values, scales


def _own_copy(bias: Tensor | None) -> Tensor | None:
    if bias is None:
        return None
    return bias.float().clone()


class IntegerLinear(nn.Module):
    """int8 x int8 on oneDNN's prepacked VNNI or AMX kernels.

    Activations have outliers that eight bits cannot hold, so each row goes in twice: rounded, and as its rounding
    error. That is 15 bits, and it is free while decoding, where the time goes to reading the weights.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        values, scales = _quantise(weight)
        self._packed = torch.ops.onednn.qlinear_prepack(values, None)
        self._scales = scales / _LEVELS
        self._zero_points = torch.zeros(len(scales), dtype=torch.long)
        self._bias = _own_copy(bias)
        self._levels = torch.tensor([_LEVELS, _LEVELS * _FINE]).view(2, 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]).float()
        peak = rows.abs().amax(1, keepdim=True).clamp_min_(1e-12)  # [rows, 1]
        both = (rows * (self._levels / peak)).round_()  # [2, rows, in]
        coarse, fine = both.unbind()
        fine.sub_(coarse, alpha=_FINE)
        coarse, fine = torch.ops.onednn.qlinear_pointwise.default(
            both.to(torch.int8), 1.0, 0, self._packed, self._scales, self._zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        ).unbind()  # fmt: skip
        out: Tensor = coarse.add_(fine, alpha=1 / _FINE).mul_(peak)
        if self._bias is not None:
            out += self._bias
        return out.view(*x.shape[:-1], -1).to(x.dtype)


class WeightOnlyLinear(nn.Module):
    """int8 weights against float activations: the path for Arm, and for x86 without VNNI."""

    _MAX_ROWS = 16  # past this, expanding the weights once beats the row-by-row kernel
    _EXPANDED_ROWS = 2048  # of the weights, at once

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._values, self._scales = _quantise(weight)
        self._ones = torch.ones(len(weight), dtype=torch.bfloat16)
        self._bias = _own_copy(bias)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        # The kernel is vectorised for bf16 only, and reads whole vectors of 16.
        if len(rows) <= self._MAX_ROWS and rows.shape[1] % 16 == 0:
            out = torch._weight_int8pack_mm(rows.bfloat16().contiguous(), self._values, self._ones)
        else:
            blocks = self._values.split(self._EXPANDED_ROWS)
            out = torch.cat([rows.float() @ block.float().T for block in blocks], dim=1)
        out = out * self._scales
        if self._bias is not None:
            out += self._bias
        return out.view(*x.shape[:-1], -1).to(x.dtype)


@cache
def _integer_kernel_is_exact() -> bool:
    """Without VNNI, oneDNN adds products in 16 bits and saturates; full-scale operands show it."""
    if not torch.cpu._is_vnni_supported():
        return False
    try:
        product = IntegerLinear(torch.ones(64, 64), None)(torch.ones(1, 64))
    except (RuntimeError, AttributeError):
        return False
    return torch.allclose(product, torch.tensor(64.0), rtol=1e-4)


def torch_int8(parts: Sequence[nn.Linear]) -> nn.Module:
    weight = torch.cat([part.weight.detach() for part in parts])
    bias = None
    if parts[0].bias is not None:
        bias = torch.cat([part.bias.detach() for part in parts])
    if _integer_kernel_is_exact():
        return IntegerLinear(weight, bias)
    return WeightOnlyLinear(weight, bias)


def best_quantiser(kernels: ctypes.CDLL | None) -> Quantiser:
    if kernels:
        return partial(NativeLinear, kernels)
    return torch_int8


def _suits_int8(layer: nn.Linear) -> bool:
    is_large = min(layer.in_features, layer.out_features) >= _MIN_SIDE
    return is_large and layer.in_features % 2 == 0


def quantise_in_place(model: nn.Module, quantise: Quantiser) -> None:
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, GgufLinear) or (type(child) is nn.Linear and _suits_int8(child)):
                setattr(parent, name, quantise([child]))
    for parameter in model.parameters():  # a view left of the mapped checkpoint would keep all of it resident
        parameter.data = parameter.data.clone()


INT8_LINEARS = (NativeLinear, IntegerLinear, WeightOnlyLinear)

"""A linear layer on the kernels."""

import ctypes
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from tandem.actors.llm.kernels.library import CLinear, CStep, Widths, quantised_rows
from tandem.actors.llm.weights.packer import Packer

WIDE = Widths()


class NativeLinear(nn.Module):
    """Several linear layers as one, their outputs side by side."""

    def __init__(
        self, kernels: ctypes.CDLL, parts: Sequence[nn.Linear], packer: Packer | None = None, widths: Widths = WIDE
    ) -> None:
        super().__init__()
        self._kernels = kernels
        self._widths = widths
        self._widened_scales: list[Tensor] = []
        self._outputs = sum(part.out_features for part in parts)
        self._matrices = (packer or Packer(kernels)).matrices(parts)
        self.struct = CLinear(matrices=len(self._matrices), inputs=self._matrices[0].struct.inputs)
        for place, matrix in enumerate(self._matrices):
            self.struct.weights[place] = matrix.struct
            self.struct.outputs += matrix.struct.outputs
        self.bias = torch.zeros(self.struct.outputs)
        self.struct.bias = self.bias.data_ptr()
        first = 0
        for part in parts:
            if part.bias is not None:
                self.bias[first : first + part.out_features] = part.bias.detach()
            first += part.out_features

    def widen_prompts(self) -> None:
        """As widening.h says, where that is faster. It needs activations of 8 bits."""
        for place in range(self.struct.matrices if self._widths.activations == 8 else 0):
            matrix = self.struct.weights[place]
            if self._kernels.gains_by_widening(matrix):
                self._widened_scales.append(torch.empty(matrix.outputs))
                matrix.widened_scales = self._widened_scales[-1].data_ptr()
                self._kernels.find_widened_scales(matrix, matrix.widened_scales)

    def forward(self, x: Tensor, norm: Tensor | None = None, epsilon: float = 0.0) -> Tensor:
        rows = x.reshape(-1, x.shape[-1]).float().contiguous()
        if missing := self.struct.inputs - rows.shape[1]:
            rows = pad(rows, (0, missing))
        out = torch.empty(len(rows), self.struct.outputs)
        quantised = quantised_rows(self._kernels, len(rows), self.struct.inputs, self._widths)
        step = CStep(
            x=rows.data_ptr(),
            wide=out.data_ptr(),
            quantised=quantised.data_ptr(),
            rows=len(rows),
            activation_bits=self._widths.activations,
        )
        self._kernels.project(self.struct, step, None if norm is None else norm.data_ptr(), epsilon)
        return out[:, : self._outputs].reshape(*x.shape[:-1], -1).to(x.dtype)

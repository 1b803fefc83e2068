"""A mixture of experts on the kernels."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import torch

from tandem.actors.llm.kernels.library import CLayer, CLinear, CRouter, CRouting, CStep, Widths, quantised_rows
from tandem.actors.llm.runners.native_linear import NativeLinear
from tandem.actors.llm.runners.torch_blocks import Arithmetic, Step, mlp
from tandem.actors.llm.weights.decoder import ACTIVATIONS, Mixture

Quantise = Callable[[Sequence[Any]], NativeLinear]


class _Stacks:
    """Stacks of experts side by side. Unlike other layers, two in one format do not become one matrix."""

    def __init__(self, parts: Sequence[Any], quantise: Quantise) -> None:
        self._linears = [quantise([part]) for part in parts]
        self._bias = torch.cat([linear.bias for linear in self._linears])
        inputs = self._linears[0].struct.inputs
        self.struct = CLinear(bias=self._bias.data_ptr(), matrices=len(parts), outputs=len(self._bias), inputs=inputs)
        for place, linear in enumerate(self._linears):
            self.struct.weights[place] = linear.struct.weights[0]


class _Routing:
    """One step's room for its rows' copies, and what that points to."""

    def __init__(self, rows: int, router: CRouter, widest: int, kernels: ctypes.CDLL, widths: Widths) -> None:
        copies = rows * router.chosen
        self._wide = torch.empty(copies, widest)
        self._quantised = quantised_rows(kernels, copies, widest, widths)
        self._buffers = [torch.empty(rows, router.experts), torch.empty(copies), torch.empty(copies, dtype=torch.int32)]
        step = CStep(wide=self._wide.data_ptr(), quantised=self._quantised.data_ptr(), rows=copies)
        step.activation_bits = widths.activations
        self.struct = CRouting(step, *(buffer.data_ptr() for buffer in self._buffers))


class NativeExperts:
    def __init__(self, source: Mixture, kernels: ctypes.CDLL, quantise: Quantise, widths: Widths) -> None:
        stacked, router = source.stacked, source.router
        self._kernels = kernels
        self._widths = widths
        gate_up, down = _Stacks(stacked.gate_up, quantise), _Stacks([stacked.down], quantise)
        self._pointed_to = (gate_up, down, router, stacked.norm)
        self._widest = max(gate_up.struct.inputs, 2 * down.struct.inputs)
        self._layer = CLayer(
            gate_up=gate_up.struct,
            down=down.struct,
            mlp_norm=stacked.norm.weight.data_ptr(),
            activation=ACTIVATIONS.index(stacked.activation),
            epsilon=stacked.norm.epsilon,
            limit=source.limit,
        )
        tensors = (router.weight, router.bias, router.norm.weight, router.expert_scales)
        addresses = [tensor.data_ptr() for tensor in tensors]
        self._router = CRouter(*addresses, len(router.weight), router.chosen, router.renormalises)

        arithmetic = Arithmetic(torch.float32, quantise)
        self._shared = mlp(source.shared, arithmetic) if source.shared else None
        self._shared_norm = arithmetic.norm(source.shared.norm if source.shared else None)
        self._shared_gate = source.shared_gate
        self._experts_norm = arithmetic.norm(stacked.output_norm)
        self._output_norm = arithmetic.norm(source.output_norm)

    def __call__(self, step: Step) -> None:
        if self._shared is None:
            self._add(step, step.x)
            return
        normed = self._shared_norm(step.x)
        shared = self._shared(normed)
        if self._shared_gate is not None:
            shared *= (normed * self._shared_gate).sum(1, keepdim=True).sigmoid()
        sparse = torch.zeros_like(step.x)
        self._add(step, sparse)
        step.x += self._output_norm(shared + self._experts_norm(sparse))

    def _add(self, step: Step, out: torch.Tensor) -> None:
        native = step.native
        if native.routing is None:
            native.routing = _Routing(len(step.x), self._router, self._widest, self._kernels, self._widths)
        self._kernels.mixture(self._layer, self._router, native.struct, native.routing.struct, out.data_ptr())

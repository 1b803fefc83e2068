"""Which runner and which arithmetic a model gets on this machine."""

import ctypes
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import torch

from tandem.actors.devices import has_fast_bf16
from tandem.actors.errors import StartupError
from tandem.actors.llm.kernels.library import Widths, load_kernels
from tandem.actors.llm.runners.base import Runner
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.generic import GenericRunner
from tandem.actors.llm.runners.graphs import can_be_graphed
from tandem.actors.llm.runners.int8 import Quantiser, torch_int8
from tandem.actors.llm.runners.native import NativeRunner, cache_dtype_of, fits_kernels
from tandem.actors.llm.runners.native_linear import WIDE, NativeLinear
from tandem.actors.llm.runners.paged import PagedRunner
from tandem.actors.llm.weights.families import describe, family_of
from tandem.actors.llm.weights.packer import Packer
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.settings import Settings

RunnerKind = Literal["native", "packed", "generic"]  # as the API names them; `packed` is the batched runner

GGUF = "gguf"  # as a precision: the file's own, whatever its mixture of types

_DTYPES = {"fp32": torch.float32, "fp16": torch.float16}


@dataclass(frozen=True, slots=True)
class RunnerChoice:
    config: Any
    device: torch.device
    precision: str
    kernels: ctypes.CDLL | None
    widths: Widths = WIDE
    is_paged: bool = False

    @property
    def is_integer(self) -> bool:
        """Whether Tandem packs the weights, for its own kernels or torch's."""
        return self.precision in ("int8", "int4", GGUF)

    @property
    def kind(self) -> RunnerKind:
        if self.is_integer and self.kernels and fits_kernels(self.config):
            return "native"
        family = family_of(self.config)
        return "packed" if family and not family.native_only else "generic"

    @property
    def keeps_quantisation(self) -> bool:
        """Whether transformers computes in the checkpoint's own quantised format."""
        return not self.is_integer and self.precision not in ("bf16", "fp16", "fp32")

    @property
    def weight_dtype(self) -> torch.dtype:
        """As they are read, before any quantising."""
        return _DTYPES.get(self.precision, torch.bfloat16)

    @property
    def float_dtype(self) -> torch.dtype:
        """For arithmetic in torch. A CPU that only emulates 16 bits is faster in 32."""
        if self.device.type != "cpu" or (self.weight_dtype == torch.bfloat16 and has_fast_bf16(self.device)):
            return self.weight_dtype
        return torch.float32

    @property
    def cache_dtype(self) -> torch.dtype:
        dtypes = {"native": cache_dtype_of(self.widths), "packed": self.float_dtype, "generic": self.weight_dtype}
        return dtypes[self.kind]

    def in_bf16(self) -> "RunnerChoice":
        return replace(self, precision="bf16", widths=WIDE)

    def has_graphs(self, model: Any) -> bool:
        """`model` may be on the meta device."""
        return self.kind == "packed" and not self.keeps_quantisation and can_be_graphed(describe(model), self.device)

    def build(self, model: Any, packer: Packer | None = None, cache_tokens: int = 0) -> Runner:
        """The generic runner quantises the model in place. Only the paged one sets its cache aside beforehand."""
        if self.kind == "native" and self.kernels:
            return NativeRunner(model, self.kernels, packer, self.widths)
        if self.kind == "generic":
            return GenericRunner(model, self._quantiser(packer))
        dtype = model.dtype if self.keeps_quantisation else self.cache_dtype
        runner: BatchedRunner
        if self.is_paged:
            runner = PagedRunner(model, dtype, cache_tokens)
        else:
            runner = BatchedRunner(model, self._quantiser(packer), dtype)
        if self.has_graphs(model):
            runner.use_graphs()
        return runner

    def _quantiser(self, packer: Packer | None) -> Quantiser | None:
        if not self.is_integer:
            return None
        if self.kernels is None:
            return torch_int8
        return partial(NativeLinear, self.kernels, packer=packer, widths=self.widths)


def choose_runner(weights: Weights, device: torch.device, settings: Settings) -> RunnerChoice:
    choice = RunnerChoice(weights.config, device, _precision(weights, device, settings.precision), None)
    if not choice.is_integer:
        can_be_paged = choice.kind == "packed" and not describe(weights.skeleton).recurrent_bytes
        return replace(choice, is_paged=settings.paged_attention and can_be_paged)
    if kernels := load_kernels(settings.home / "kernels"):
        return replace(choice, kernels=kernels)
    if settings.precision == "int4":
        raise StartupError("--precision int4 needs Tandem's own kernels: gcc, and a CPU with AVX2 or NEON.")
    return replace(choice, precision="int8")


def _precision(weights: Weights, device: torch.device, wanted: str) -> str:
    if weights.quantisation:
        weights.check_quantiser(device)
        method = str(weights.quantisation.get("quant_method", "quantised"))
        if method != "fp8" or device.type != "cpu":  # a CPU widens FP8 as it reads it, and goes on as usual
            return method
    if wanted in ("bf16", "fp16", "fp32"):
        return wanted
    if device.type == "cpu" and weights.gguf_type:
        return GGUF
    if device.type == "cpu":
        return "int4" if wanted == "int4" else "int8"
    if wanted != "auto":
        raise StartupError(f"--precision {wanted} is for CPUs; on a GPU, choose bf16 or an already quantised model.")
    return "bf16" if has_fast_bf16(device) else "fp16"

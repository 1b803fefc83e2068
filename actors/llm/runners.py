"""Which runner and which arithmetic a model gets on this machine."""

import ctypes
from dataclasses import dataclass, replace
from typing import Any, Literal

import torch

from tandem.actors.devices import has_fast_bf16
from tandem.actors.errors import StartupError
from tandem.actors.llm.families import is_packable
from tandem.actors.llm.generic_runner import GenericRunner
from tandem.actors.llm.int8 import best_quantiser
from tandem.actors.llm.native import load_kernels
from tandem.actors.llm.native_runner import NativeRunner, fits_kernels
from tandem.actors.llm.packed_runner import PackedRunner
from tandem.actors.llm.runner import Runner
from tandem.actors.llm.weights import Weights
from tandem.actors.settings import Settings

RunnerKind = Literal["native", "packed", "generic"]

_DTYPES = {"fp32": torch.float32, "fp16": torch.float16}


@dataclass(frozen=True, slots=True)
class RunnerChoice:
    config: Any
    device: torch.device
    precision: str
    kernels: ctypes.CDLL | None

    @property
    def kind(self) -> RunnerKind:
        if self.precision == "int8" and self.kernels and fits_kernels(self.config):
            return "native"
        return "packed" if is_packable(self.config) else "generic"

    @property
    def keeps_quantisation(self) -> bool:
        """Whether it computes in the checkpoint's own quantised format."""
        return self.precision not in ("int8", "bf16", "fp16", "fp32")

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
        dtypes = {"native": torch.float16, "packed": self.float_dtype, "generic": self.weight_dtype}
        return dtypes[self.kind]

    def in_bf16(self) -> "RunnerChoice":
        return replace(self, precision="bf16")

    def build(self, model: Any) -> Runner:
        """The generic runner quantises the model in place."""
        if self.kind == "native" and self.kernels:
            return NativeRunner(model, self.kernels)
        quantise = best_quantiser(self.kernels) if self.precision == "int8" else None
        if self.kind == "generic":
            return GenericRunner(model, quantise)
        if self.keeps_quantisation:
            return PackedRunner(model, None, model.dtype)
        return PackedRunner(model, quantise, self.cache_dtype)


def choose_runner(weights: Weights, device: torch.device, settings: Settings) -> RunnerChoice:
    precision = _precision(weights, device, settings.precision)
    kernels = load_kernels(settings.home / "kernels") if precision == "int8" else None
    return RunnerChoice(weights.config, device, precision, kernels)


def _precision(weights: Weights, device: torch.device, wanted: str) -> str:
    if weights.quantisation:
        weights.check_quantiser(device)
        method = str(weights.quantisation.get("quant_method", "quantised"))
        if method != "fp8" or device.type != "cpu":  # a CPU widens FP8 as it reads it, and goes on as usual
            return method
    if wanted == "int8" and device.type != "cpu":
        raise StartupError("--precision int8 is for CPUs; on a GPU, choose bf16 or an already quantised model.")
    if wanted != "auto":
        return wanted
    if device.type == "cpu":
        return "int8"
    return "bf16" if has_fast_bf16(device) else "fp16"

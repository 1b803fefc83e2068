"""Builds kernels.c for this machine's CPU, once, and gives its linear layer. With no compiler, torch stands in."""

import ctypes
import hashlib
import logging
import os
import subprocess
from collections.abc import Sequence
from ctypes import POINTER, c_float, c_int, c_void_p
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tandem.actors.errors import first_line

log = logging.getLogger(__name__)

ALIGNMENT = 32  # the widest PANEL; sizes are multiples of it
TILE_ROWS = 6

_SOURCE = Path(__file__).with_name("kernels.c")
_FLAGS = ["-O3", "-march=native", "-fopenmp", "-fPIC"]


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class CLinear(ctypes.Structure):
    _fields_ = _fields(c_void_p, "weights scales bias") + _fields(c_int, "outputs inputs")


class CLayer(ctypes.Structure):
    _fields_ = (
        _fields(CLinear, "qkv out gate_up down")
        + _fields(c_void_p, "attention_norm query_norm key_norm value_norm mlp_norm output_norm")
        + _fields(c_int, "heads kv_heads head_size window writes_cache gated sees_whole_images gelu")
        + _fields(c_float, "epsilon scale residual_scale")
    )


class CSpan(ctypes.Structure):
    _fields_ = _fields(POINTER(c_void_p), "caches") + _fields(c_int, "first_row rows start capacity")


class CStep(ctypes.Structure):
    _fields_ = (
        _fields(c_void_p, "x cos sin wide narrow row_scales query_scales quantised visible_ends")
        + _fields(POINTER(CSpan), "spans")
        + _fields(c_int, "rows span_count rotary_size")
    )


def load_kernels(folder: Path) -> ctypes.CDLL | None:
    """The file's name holds what the compiler makes of this CPU, so a home that moves to another one builds again."""
    if not torch.cpu._is_avx2_supported():
        return None
    compiler = [os.environ.get("CC", "cc"), *_FLAGS]
    try:
        macros = subprocess.run([*compiler, "-dM", "-E", "-"], input=b"", capture_output=True, check=True).stdout
        path = folder / f"{hashlib.sha256(macros + _SOURCE.read_bytes()).hexdigest()[:32]}.so"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            subprocess.run([*compiler, "-shared", _SOURCE, "-o", draft, "-lm"], capture_output=True, check=True)
            draft.replace(path)
        kernels = ctypes.CDLL(str(path))
    except (OSError, subprocess.CalledProcessError) as error:
        log.warning("Using torch's slower int8 kernels; install gcc for Tandem's own (%s)", first_line(error))
        return None
    kernels.pack.argtypes = [POINTER(CLinear), c_void_p, c_int, c_int]
    kernels.attention.argtypes = [POINTER(CLayer), POINTER(CStep), c_int, c_void_p, c_int]
    kernels.feed_forward.argtypes = [POINTER(CLayer), POINTER(CStep)]
    kernels.project.argtypes = [POINTER(CLinear), POINTER(CStep), c_void_p, c_float]
    return kernels


class NativeLinear(nn.Module):
    """Several linear layers as one, their outputs side by side."""

    def __init__(self, kernels: ctypes.CDLL, parts: Sequence[nn.Linear]) -> None:
        super().__init__()
        self._kernels = kernels
        self._outputs = sum(part.out_features for part in parts)
        inputs = parts[0].in_features
        padded = -(-self._outputs // ALIGNMENT) * ALIGNMENT
        self._values = np.zeros(padded * inputs, np.int8)  # NumPy asks for huge pages, which stream faster
        self._scales = torch.zeros(padded)
        self._bias = torch.zeros(padded)
        self.struct = CLinear(self._values.ctypes.data, self._scales.data_ptr(), self._bias.data_ptr(), padded, inputs)
        first = 0
        for part in parts:
            weight = part.weight.detach().bfloat16().contiguous()
            kernels.pack(self.struct, weight.data_ptr(), first, part.out_features)
            if part.bias is not None:
                self._bias[first : first + part.out_features] = part.bias.detach()
            first += part.out_features

    def forward(self, x: Tensor, norm: Tensor | None = None, epsilon: float = 0.0) -> Tensor:
        rows = x.reshape(-1, self.struct.inputs).float().contiguous()
        out = torch.empty(len(rows), self.struct.outputs)
        scales = torch.empty(len(rows))
        quantised = torch.empty(rows.shape, dtype=torch.int16)
        buffers = {"x": rows, "wide": out, "row_scales": scales, "quantised": quantised}
        step = CStep(rows=len(rows), **{name: buffer.data_ptr() for name, buffer in buffers.items()})
        self._kernels.project(self.struct, step, None if norm is None else norm.data_ptr(), epsilon)
        return out[:, : self._outputs].reshape(*x.shape[:-1], -1).to(x.dtype)

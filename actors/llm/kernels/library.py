"""Builds kernels.c for this machine's CPU, once, and mirrors its structs. With no compiler, torch stands in."""

import ctypes
import hashlib
import logging
import os
import platform
import subprocess
from ctypes import POINTER, c_float, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

import torch

from tandem.actors.errors import first_line

log = logging.getLogger(__name__)

ALIGNMENT = 32  # the widest PANEL, and a GROUP; sizes are multiples of it
TILE_ROWS = 6
MAX_MATRICES = 4
FORMATS = ("INT8", "Q8_0", "Q4_0", "Q4_1", "Q4_K", "Q5_K", "Q6_K", "MXFP4")  # as formats.h numbers them

SOURCE = Path(__file__).with_name("kernels.c")
FLAGS = ["-O3", "-ffp-contract=off", "-fPIC"]


@dataclass(frozen=True, slots=True)
class Widths:
    """In bits. At 8, a prompt is read twice as fast and a cache takes half the memory."""

    activations: int = 16
    cache: int = 16


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class CMatrix(ctypes.Structure):
    _fields_ = _fields(c_void_p, "panels widened_scales") + _fields(c_int, "format outputs inputs")


class CLinear(ctypes.Structure):
    _fields_ = (
        _fields(CMatrix * MAX_MATRICES, "weights")
        + _fields(c_void_p, "bias")
        + _fields(c_int, "matrices outputs inputs")
    )


class CLayer(ctypes.Structure):
    _fields_ = (
        _fields(CLinear, "qkv out gate_up down")
        + _fields(c_void_p, "attention_norm query_norm key_norm value_norm mlp_norm output_norm sinks")
        + _fields(c_int, "heads kv_heads head_size window writes_cache gated sees_whole_images activation")
        + _fields(c_float, "epsilon scale residual_scale limit")
    )


class CSpan(ctypes.Structure):
    _fields_ = (
        _fields(POINTER(c_void_p), "caches")
        + _fields(c_void_p, "recurrent")
        + _fields(c_int, "first_row rows start capacity")
    )


class CStep(ctypes.Structure):
    _fields_ = (
        _fields(c_void_p, "x cos sin wide narrow query_scales quantised visible_ends")
        + _fields(POINTER(CSpan), "spans")
        + _fields(c_int, "rows span_count rotary_size activation_bits cache_bits prompt_rows")
    )


class CDeltaNet(ctypes.Structure):
    _fields_ = _fields(c_void_p, "taps gate_weights rates rate_biases norm places") + _fields(
        c_int, "key_heads value_heads key_size value_size tap_count offset"
    )


class CRouter(ctypes.Structure):
    _fields_ = _fields(c_void_p, "weights bias norm expert_scales") + _fields(c_int, "experts chosen renormalises")


class CRouting(ctypes.Structure):
    _fields_ = _fields(CStep, "copies") + _fields(c_void_p, "logits shares places")


def aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def quantised_rows(kernels: ctypes.CDLL, rows: int, size: int, widths: Widths) -> torch.Tensor:
    """Room for them."""
    groups = size // ALIGNMENT * widths.activations // 8
    return torch.empty(rows, groups * kernels.quantised_group_bytes(), dtype=torch.uint8)


def build_name(kernels: ctypes.CDLL | None) -> str:
    """It changes with the source, the compiler and the CPU, and so whenever a layout or a result may."""
    return Path(kernels._name).stem if kernels else "torch"


def _target_flag() -> str | None:
    if platform.machine() in ("aarch64", "arm64"):
        return "-mcpu=native"
    return "-march=native" if torch.cpu._is_avx2_supported() else None


def openmp_flags(macros: bytes) -> list[str]:
    """Apple's clang comes without the runtime, and refuses the plain flag. torch has brought its own."""
    if b"__apple_build_version__" not in macros:
        return ["-fopenmp"]
    return [
        "-Xpreprocessor",
        "-fopenmp",
        f"-I{Path(torch.__file__).parent / 'include'}",
        "-Wl,-undefined,dynamic_lookup",
    ]


def _built(folder: Path, compiler: list[str]) -> Path:
    """The file's name holds what the compiler makes of this CPU, so a home that moves to another one builds again."""
    macros = subprocess.run([*compiler, "-dM", "-E", "-"], input=b"", capture_output=True, check=True).stdout
    digest = hashlib.sha256(macros)
    for source in [SOURCE, *sorted(SOURCE.parent.glob("*.h"))]:
        digest.update(source.read_bytes())
    path = folder / f"{digest.hexdigest()[:32]}.so"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        command = [*compiler, *openmp_flags(macros), "-shared", str(SOURCE), "-o", str(draft), "-lm"]
        subprocess.run(command, capture_output=True, check=True)
        draft.replace(path)
    return path


def load_kernels(folder: Path) -> ctypes.CDLL | None:
    target = _target_flag()
    if target is None:
        return None
    try:
        kernels = ctypes.CDLL(str(_built(folder, [os.environ.get("CC", "cc"), target, *FLAGS])))
    except (OSError, subprocess.CalledProcessError) as error:
        log.warning("Using torch's slower int8 kernels; install gcc for Tandem's own (%s)", first_line(error))
        return None
    kernels.matrix_bytes.argtypes = [POINTER(CMatrix)]
    kernels.matrix_bytes.restype = c_size_t
    kernels.pack_floats.argtypes = [POINTER(CMatrix), c_void_p, c_int, c_int]
    kernels.pack_blocks.argtypes = [POINTER(CMatrix), c_void_p, c_int, c_int, c_int]
    kernels.attention.argtypes = [POINTER(CLayer), POINTER(CStep), c_int, c_void_p, c_int]
    kernels.gains_by_widening.argtypes = [POINTER(CMatrix)]
    kernels.find_widened_scales.argtypes = [POINTER(CMatrix), c_void_p]
    kernels.recurrence.argtypes = [POINTER(CLayer), POINTER(CDeltaNet), POINTER(CStep), c_void_p]
    kernels.feed_forward.argtypes = [POINTER(CLayer), POINTER(CStep)]
    kernels.mixture.argtypes = [POINTER(CLayer), POINTER(CRouter), POINTER(CStep), POINTER(CRouting), c_void_p]
    kernels.project.argtypes = [POINTER(CLinear), POINTER(CStep), c_void_p, c_float]
    kernels.multiply_at_peak.argtypes = [ctypes.c_long]
    kernels.multiply_at_peak.restype = ctypes.c_double
    return kernels

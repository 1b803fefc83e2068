"""The device that a model actor computes on."""

import os
from functools import partial

import psutil
import torch

from tandem.actors import machine
from tandem.actors.errors import StartupError
from tandem.actors.messages.model import Memory
from tandem.actors.slices import pause_point


def choose_device(wanted: str) -> torch.device:
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if wanted == "auto":
        wanted = next(name for name, there in present.items() if there)
    if not present[wanted]:
        raise StartupError(f"torch finds no {wanted} device on this machine; unset TANDEM_DEVICE.")
    if wanted == "cuda":  # cuDNN's attention builds a plan for each length, and every step has a new one
        torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device(wanted)


def use_all_cores() -> None:
    """Ray starts an actor with one OpenMP thread. Call this on each thread that computes."""
    limits = [os.cpu_count(), psutil.cpu_count(logical=False), machine.cgroup_cores()]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    torch.set_num_threads(min(filter(None, limits), default=1))


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return device.type == "mps" or torch.cuda.is_bf16_supported(including_emulation=False)


def synchronise(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.current_stream().synchronize()
    elif device.type == "mps":
        torch.mps.synchronize()


def pause_before(model: torch.nn.Module, kind: type | tuple[type, ...], device: torch.device) -> None:
    """Lets a job pause before each of the model's modules of this kind."""
    settle = partial(synchronise, device)
    for module in model.modules():
        if isinstance(module, kind):
            module.register_forward_pre_hook(lambda *_: pause_point(settle))


def report_memory(device: torch.device) -> Memory:
    """A device that shares main memory is reported as `cpu`, so that one ledger covers both."""
    held = 0
    peak_held = 0
    if device.type == "cuda":
        held = torch.cuda.memory_reserved()
        peak_held = torch.cuda.max_memory_reserved()
        if not torch.cuda.get_device_properties(device).is_integrated:
            free, _ = torch.cuda.mem_get_info()
            return Memory("cuda", free, held, peak_held)
    elif device.type == "mps":
        held = peak_held = torch.mps.driver_allocated_memory()
    resident = machine.resident_bytes() + held
    peak = machine.peak_bytes() + peak_held
    return Memory("cpu", machine.free_bytes(), resident, peak)

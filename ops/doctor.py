"""`tandem doctor`: what would stop a server here, and how to mend it."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tandem.actors import machine
from tandem.actors.errors import StartupError, TandemError
from tandem.actors.hub import decider_folder, model_folder
from tandem.actors.settings import GIB, Settings
from tandem.actors.store.schema import check_version
from tandem.api.listener import bind
from tandem.kit.chrome import find_chrome
from tandem.kit.exits import CannotRunError
from tandem.ops.default_model import CPU_MODEL, gpu_gib, model_for_gpu

_BESIDE_THE_WEIGHTS_GIB = 3.0  # Ray, the actors, MiniLM and a small cache
_DEVICE_PROBE = "import sys; from tandem.actors.devices import choose_device; print(choose_device(sys.argv[1]))"


@dataclass(frozen=True, slots=True)
class Finding:
    topic: str
    level: Literal["ok", "warn", "fail"]
    text: str


def examine(settings: Settings) -> Iterator[Finding]:
    """Downloads nothing, and changes nothing."""
    card_gib = gpu_gib()
    yield _device(settings, card_gib)
    weights_gib = 0.0
    if settings.reasoner_names:
        name = settings.model or (model_for_gpu(card_gib) if card_gib else CPU_MODEL)
        try:
            weights_gib = sum(f.stat().st_size for f in model_folder(name, download=False).glob("*.safetensors")) / GIB
            yield Finding("model", "ok", f"{name} is on disk ({weights_gib:.1f} GiB)")
        except StartupError as error:
            yield Finding("model", "warn", error.message)
    for name in settings.decider_names:
        try:
            yield Finding("decider", "ok", f"{name} is in {decider_folder(name, settings, download=False)}")
        except StartupError as error:
            yield Finding("decider", "warn", f"{name}: {error.message}")
    free, needed = machine.free_bytes() / GIB, _BESIDE_THE_WEIGHTS_GIB + (0 if card_gib else weights_gib / 2)
    advice = "" if free >= needed else "; close programs, or choose a smaller --model"
    yield Finding("memory", "fail" if advice else "ok", f"{free:.1f} GiB free, about {needed:.1f} needed{advice}")
    yield from (_browser(), _port(settings), _home(settings))


def _device(settings: Settings, card_gib: float | None) -> Finding:
    probe = subprocess.run(
        [sys.executable, "-c", _DEVICE_PROBE, settings.device], capture_output=True, text=True, check=False
    )
    device = probe.stdout.strip()
    if probe.returncode:
        return Finding("device", "fail", probe.stderr.strip().rpartition("\n")[2])
    if card_gib and device == "cpu" and settings.device == "auto":
        return Finding("device", "warn", "there is an NVIDIA card that torch cannot use; install torch's CUDA build")
    return Finding("device", "ok", f"{device}, {os.cpu_count()} logical cores")


def _browser() -> Finding:
    try:
        chrome = find_chrome()
    except CannotRunError as error:
        return Finding("browser", "warn", str(error))
    if importlib.util.find_spec("playwright") is None:
        return Finding("browser", "warn", "Playwright is missing; run `pip install playwright`")
    return Finding("browser", "ok", chrome)


def _port(settings: Settings) -> Finding:
    try:
        bind(settings.host, settings.port).close()
        return Finding("port", "ok", f"{settings.port} is free")
    except StartupError as taken:
        return Finding("port", "fail", taken.message)


def _home(settings: Settings) -> Finding:
    try:
        check_version(settings.home)
    except TandemError as error:
        return Finding("home", "fail", error.message)
    nearest = next(folder for folder in (settings.home, *settings.home.parents) if folder.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Finding("home", "ok", str(settings.home))
    return Finding("home", "fail", f"{settings.home} cannot be written; choose another --home")

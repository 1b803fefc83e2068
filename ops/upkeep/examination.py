"""What would stop a server here, and how to mend it."""

import asyncio
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from tandem.actors import machine
from tandem.actors.errors import StartupError, TandemError
from tandem.actors.hub import decider_folder, model_folder, weight_files
from tandem.actors.settings import GIB, Settings, backend_model
from tandem.actors.store.damage import describe_damage, find_damage
from tandem.actors.store.schema import check_version
from tandem.api.listener import bind
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.listing import Listing
from tandem.kit.chrome import find_chrome
from tandem.kit.exits import CannotRunError
from tandem.ops.driver.default_model import expected_default
from tandem.ops.driver.engine_choice import chosen_engine
from tandem.ops.driver.fitting_models import PLANNED_MODELS, gpu_gib, needed_gib, with_the_server_gib
from tandem.ops.driver.home import server_process, server_url

_AGENTS_CONTEXT = 16_384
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
    memory_gib = with_the_server_gib(0, settings)
    if settings.reasoner_names:
        name = settings.model
        if name is None:
            choice = expected_default(settings)
            name = choice.name
            yield Finding("model", "ok", f"the default is {name}: {choice.reason}")
        finding, weights_gib = _model(name)
        yield finding
        if weights_gib:
            yield _engine(settings.model_copy(update={"model": name}))
        if card_gib is None:
            is_planned = name in PLANNED_MODELS
            memory_gib = needed_gib(name, settings) if is_planned else with_the_server_gib(weights_gib, settings)
    for backend_id in settings.backend:
        yield from asyncio.run(_backend(backend_id, settings))
    for decider in settings.decider_names:
        yield _decider(decider, settings)
    yield _memory(memory_gib)
    yield _browser()
    yield _port(settings)
    yield _home(settings)


def _model(name: str) -> tuple[Finding, float]:
    """With the GiB that its weights take on a CPU: a GGUF file's as they are, and others' in int8."""
    try:
        folder = model_folder(name, download=False)
    except StartupError as error:
        return Finding("model", "warn", error.message), 0.0
    gib = sum(file.stat().st_size for file in weight_files(folder)) / GIB
    return Finding("model", "ok", f"{name} is on disk ({gib:.1f} GiB)"), gib if folder.is_file() else gib / 2


def _engine(settings: Settings) -> Finding:
    try:
        return Finding("engine", "ok", chosen_engine(settings))
    except StartupError as error:
        return Finding("engine", "fail", error.message)


async def _backend(backend_id: str, settings: Settings) -> list[Finding]:
    backend = Backend.of(backend_id, settings)
    listing = await backend.refresh()
    findings = [_listing(backend_id, backend, listing, settings)]
    served_by, model = backend_model(settings.model) or ("", "")
    if served_by == backend_id and not listing.problem:
        route = await backend.route(model)
        findings.append(Finding("steering", "ok" if route.model else "warn", f"{model} runs {route.text}"))
    await backend.close()
    return findings


def _listing(backend_id: str, backend: Backend, listing: Listing, settings: Settings) -> Finding:
    if listing.problem:
        return Finding("backend", "fail", f"{backend_id} does not answer ({listing.problem}); start it")
    if listing.refuses_key:
        level: Literal["fail", "warn"] = "fail" if settings.key_of_backend(backend_id) else "warn"
        return Finding("backend", level, f"{backend_id} wants another key; set TANDEM_BACKEND_KEY")
    served_by, model = backend_model(settings.model) or ("", "")
    if served_by != backend_id:
        return Finding("backend", "ok", f"{backend_id} answers, with {len(listing.contexts)} models")
    if listing.contexts and not listing.listed_name(model):
        listed = ", ".join(list(listing.contexts)[:10])
        return Finding("backend", "warn", f"{backend_id} does not list {model}; it has {listed}")
    context = backend.context_tokens(model)
    if context is None:
        return Finding("backend", "warn", f"{backend_id} does not state the context of {model}; give --context")
    if listing.program == "Ollama" and context < _AGENTS_CONTEXT:
        text = f"Ollama gives {model} {context} tokens, too few for most agents; raise OLLAMA_CONTEXT_LENGTH"
        return Finding("backend", "warn", text)
    return Finding("backend", "ok", f"{backend_id} answers, and {model} has {context} tokens of context")


def _decider(name: str, settings: Settings) -> Finding:
    try:
        folder = decider_folder(name, settings, download=False)
    except StartupError as error:
        return Finding("decider", "warn", f"{name}: {error.message}")
    return Finding("decider", "ok", f"{name} is in {folder}")


def _memory(gib: float) -> Finding:
    free_gib = machine.free_bytes() / GIB
    text = f"{free_gib:.1f} GiB free, about {gib:.1f} needed"
    if free_gib < gib:
        return Finding("memory", "fail", f"{text}; close programs, or choose a smaller --model")
    return Finding("memory", "ok", text)


def _device(settings: Settings, card_gib: float | None) -> Finding:
    command = [sys.executable, "-c", _DEVICE_PROBE, settings.device]
    probe = subprocess.run(command, capture_output=True, text=True, check=False)
    device = probe.stdout.strip()
    if probe.returncode:
        return Finding("device", "fail", probe.stderr.strip().rpartition("\n")[2])
    if card_gib is not None and device == "cpu" and settings.device == "auto":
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
        if server_process(settings.home) and urlsplit(server_url(settings.home) or "").port == settings.port:
            return Finding("port", "ok", f"{settings.port} is in use by this home's own server")
        return Finding("port", "fail", taken.message)


def _home(settings: Settings) -> Finding:
    try:
        check_version(settings.home)
    except TandemError as error:
        return Finding("home", "fail", error.message)
    if damage := find_damage(settings.home, thorough=True):
        return Finding("home", "fail", describe_damage(settings.home, damage))
    nearest = next(folder for folder in (settings.home, *settings.home.parents) if folder.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Finding("home", "ok", str(settings.home))
    return Finding("home", "fail", f"{settings.home} cannot be written; choose another --home")

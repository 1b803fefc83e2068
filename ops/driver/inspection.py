"""`tandem inspect`, and the same check before `tandem serve` downloads a model's weights."""

import contextlib
import json
import logging
import os
import subprocess
import sys
from pathlib import Path

from tandem.actors.errors import StartupError
from tandem.actors.gguf_names import foreign_architecture, is_own_architecture, repository_and_quant
from tandem.actors.hub import description_folder, is_on_disk, model_folder, remote_gguf_keys
from tandem.actors.llama_cpp.program import find_program
from tandem.actors.model_report import ModelReport
from tandem.actors.settings import Settings

log = logging.getLogger(__name__)

_PLAN_SETTINGS = ("precision", "device", "context", "cache_gib", "memory_floor_gib", "home")
_YES_OR_NO = {True: "yes", False: "no"}
_TOOLS = {"native": "native: the form that it was trained on", "built-in": "built-in: Tandem's own tool prompt"}


def inspect_model(name: str, settings: Settings) -> ModelReport:
    """Downloads everything but the weights. Raises StartupError for a model that cannot run."""
    if name.startswith("backend:"):
        raise StartupError(f"{name} runs on its backend; give a hub id or a folder.")
    folder = description_folder(name)
    with contextlib.suppress(OSError):  # the kernels are built into it, and a server expects it to be private
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    from tandem.actors.llm.loading.inspection import report_on  # importing torch takes seconds

    return report_on(name, folder, settings)


def as_text(report: ModelReport) -> str:
    context = f"{report.context} tokens"
    if report.context < report.trained_context:
        context += f", of the {report.trained_context} that it was trained for"
    parts = f"weights {report.weights_gib:.1f}, cache {report.cache_gib:.1f}"
    rows = {
        "model": report.model,
        "family": report.family,
        "runner": f"{report.runner}, in {report.precision} on {report.device}",
        "dialect": report.dialect,
        "tools": _TOOLS[report.tools],
        "thinks": _YES_OR_NO[report.thinks],
        "images": _YES_OR_NO[report.images],
        "context": context,
        "memory": f"{report.memory_gib:.1f} GiB ({parts})",
        "fits": f"{_YES_OR_NO[report.fits]}: {report.free_gib:.1f} GiB can be used now",
    }
    return "\n".join(f"{label:<8} {text}" for label, text in rows.items())


def refuse_a_foreign_gguf(name: str, settings: Settings) -> None:
    """One on the hub that nothing here could run, by its header."""
    wanted = repository_and_quant(name)
    if wanted and (settings.engine == "tandem" or not find_program(settings)):
        keys = remote_gguf_keys(*wanted)
        if not is_own_architecture(keys):
            raise foreign_architecture(name, keys.get("general.architecture"))


def fetch_model(name: str, settings: Settings) -> Path:
    """Its folder. A model that is on disk is not checked here, since the LLM actor does that as it starts."""
    if is_on_disk(name):
        return model_folder(name)
    refuse_a_foreign_gguf(name, settings)
    if not repository_and_quant(name):
        description_folder(name)  # a wrong name is refused without waiting for torch
        report = _inspect_in_own_process(name, settings)
        if not report.fits and not settings.ray_address:  # on a cluster, another machine may run it
            raise StartupError(
                f"{name} needs {report.memory_gib:.1f} GiB, and {report.free_gib:.1f} can be used on {report.device}; "
                "free some, or choose a smaller model or cache."
            )
        log.info("Downloading the weights of %s", name)
    return model_folder(name)


def _inspect_in_own_process(name: str, settings: Settings) -> ModelReport:
    """Imported here, torch would stay resident for as long as the server runs."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("TANDEM_")}
    for field in _PLAN_SETTINGS:
        if (value := getattr(settings, field)) is not None:
            environment[f"TANDEM_{field.upper()}"] = str(value)
    command = [sys.executable, "-m", "tandem.ops", "inspect", "--json", "--", name]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        problem = _last_line(done.stderr).removeprefix("tandem: ")
        raise StartupError(problem or f"The check of {name} died; the machine may be out of memory.")
    return ModelReport(**json.loads(_last_line(done.stdout)))


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]

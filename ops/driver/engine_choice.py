"""Which engine runs a model that is on disk: Tandem's own, or the user's `llama-server`."""

import logging
import sys
from pathlib import Path

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import read_header
from tandem.actors.gguf_names import is_own_architecture, parts_of
from tandem.actors.gguf_support import is_in_ollamas_layout, own_engines_lack
from tandem.actors.hub import model_folder
from tandem.actors.llama_cpp.program import HOW_TO_GET, find_accelerator, find_program, require_program
from tandem.actors.settings import Engine, Settings
from tandem.ops.driver.fitting_models import gpu_gib

log = logging.getLogger(__name__)

_LET_OLLAMA_RUN_IT = "let Ollama run it, with --backend ollama=http://127.0.0.1:11434/v1 --model backend:ollama/NAME"


def chosen_engine(settings: Settings) -> Engine:
    """Logs why, unless it is the plain case."""
    if settings.engine == "tandem" or not settings.reasoner_names or not settings.model:
        return "tandem"
    file = model_folder(settings.model, download=False)
    is_one_process = not settings.ray_address and settings.replicas == 1
    if settings.engine == "llama.cpp":
        require_program(settings)
        if not file.is_file():
            raise StartupError(f"llama.cpp runs GGUF files, and {settings.model} is none; give one to --model.")
        if not is_one_process:
            raise StartupError("--engine llama.cpp runs one copy on this machine; give several to --backend instead.")
        if is_in_ollamas_layout(read_header(file)):  # the program may be Ollama's own, which is patched for it
            log.warning("llama-server will refuse this file in Ollama's layout, unless it is Ollama's own build")
        return "llama.cpp"
    if not file.is_file() or not is_one_process:
        return "tandem"
    return _engine_for(file, settings)


def _engine_for(file: Path, settings: Settings) -> Engine:
    program = find_program(settings)
    headers = [read_header(part) for part in parts_of(file)]
    is_ollamas = is_in_ollamas_layout(headers[0])
    if not is_own_architecture(headers[0].keys):
        reason = f"Tandem's own engine lacks the architecture {headers[0].keys.get('general.architecture')}"
        if is_ollamas:
            log.warning("llama-server may refuse this file in Ollama's layout; if so, %s", _LET_OLLAMA_RUN_IT)
    elif lack := next(filter(None, map(own_engines_lack, headers)), ""):
        reason = f"Tandem's own engine cannot read {lack}"
    elif not (find_accelerator(program, settings) if program else _has_a_gpu(settings)):
        return "tandem"
    elif is_ollamas:
        log.warning(
            "llama-server cannot load a file in Ollama's layout, so Tandem's own engine runs it, which on a GPU widens "
            "it to 16 bits; to keep it small, add --device cpu, or %s",
            _LET_OLLAMA_RUN_IT,
        )
        return "tandem"
    else:
        reason = "on a GPU, Tandem's own engine widens a GGUF file to 16 bits"
    if program:
        log.info("llama.cpp runs the model, since %s", reason)
        return "llama.cpp"
    log.warning("llama-server would run this model, since %s; %s", reason, HOW_TO_GET)
    return "tandem"


def _has_a_gpu(settings: Settings) -> bool:
    return settings.device != "cpu" and (sys.platform == "darwin" or gpu_gib() is not None)

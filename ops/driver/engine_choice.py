"""Which engine runs a model that is on disk: Tandem's own, or the user's `llama-server`."""

import logging
import sys

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import naming_damage, read_opening_keys
from tandem.actors.gguf_names import is_own_architecture
from tandem.actors.hub import model_folder
from tandem.actors.llama_cpp.program import HOW_TO_GET, find_accelerator, find_program, require_program
from tandem.actors.settings import Engine, Settings
from tandem.ops.driver.fitting_models import gpu_gib

log = logging.getLogger(__name__)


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
        return "llama.cpp"
    if not file.is_file() or not is_one_process:
        return "tandem"
    program = find_program(settings)
    with naming_damage(file), file.open("rb") as opened:
        keys = read_opening_keys(opened)
    architecture = keys.get("general.architecture")
    if not is_own_architecture(keys):
        reason = f"Tandem's own engine lacks the architecture {architecture}"
    elif find_accelerator(program, settings) if program else _has_a_gpu(settings):
        reason = "on a GPU, Tandem's own engine widens a GGUF file to 16 bits"
    else:
        return "tandem"
    if program:
        log.info("llama.cpp runs the model, since %s", reason)
        return "llama.cpp"
    log.warning("llama-server would run this model, since %s; %s", reason, HOW_TO_GET)
    return "tandem"


def _has_a_gpu(settings: Settings) -> bool:
    return settings.device != "cpu" and (sys.platform == "darwin" or gpu_gib() is not None)

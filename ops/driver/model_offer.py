"""The offer of a model that Ollama or LM Studio already holds, in place of the default's download."""

import sys

import typer

from tandem.actors import machine
from tandem.actors.gguf_names import is_own_architecture
from tandem.actors.hub import is_on_disk
from tandem.actors.llama_cpp.program import find_program
from tandem.actors.local_models.catalog import read_catalog
from tandem.actors.local_models.folders import LM_STUDIO
from tandem.actors.local_models.model import LocalModel
from tandem.actors.local_models.ollama import OLLAMA
from tandem.actors.settings import GIB, Settings
from tandem.ops.driver.default_model import expected_default
from tandem.ops.driver.fitting_models import with_the_server_gib
from tandem.ops.driver.kept_default import KeptDefault, keep_default

_STORES = {OLLAMA: "Ollama", LM_STUDIO: "LM Studio"}
_MIN_BYTES = GIB * 3 // 2  # a smaller model is far weaker than the default


def _fitting_model(settings: Settings) -> LocalModel | None:
    """The one that its owner got last."""
    free_gib = machine.free_bytes() / GIB
    fitting = [
        model
        for model in read_catalog(settings).models
        if model.store in _STORES and model.size_bytes >= _MIN_BYTES
        if with_the_server_gib(model.size_bytes / GIB, settings) <= free_gib
        if is_own_architecture({"general.architecture": model.family}) or find_program(settings)
    ]
    return max(fitting, key=lambda model: model.modified_at, default=None)


def offer_a_local_model(settings: Settings) -> None:
    """A yes makes it the home's default, which has yet to prove itself. With no terminal, it is only named."""
    if settings.model or is_on_disk(default := expected_default(settings).name):
        return
    if (model := _fitting_model(settings)) is None:
        return
    held = f"{_STORES[model.store]} has {model.name} ({model.size_bytes / GIB:.1f} GiB), which fits this machine."
    if not sys.stdin.isatty():
        print(f"{held} Give --model {model.name} to use it in place of {default}.", file=sys.stderr)
    elif typer.confirm(f"{held} Use it, and download no chat model?", default=True, err=True):
        keep_default(settings.home, KeptDefault(model=model.name, is_proven=False))

"""All models on this machine, and which one a name means. A name is looked up, and never taken for a path."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from tandem.actors.gguf_names import only_model_in, quant_of
from tandem.actors.local_models.folders import folder_models, lm_studio_models
from tandem.actors.local_models.hugging_face import hugging_face_models
from tandem.actors.local_models.model import LocalModel, model_at
from tandem.actors.local_models.ollama import OLLAMA, ollama_models
from tandem.actors.local_models.ollama_names import on_the_hub
from tandem.actors.settings import SERVED, ModelOptions, Settings, is_a_path

MAX_MODELS = 1_000

_STORES = {"huggingface": hugging_face_models, "ollama": ollama_models, "lm-studio": lm_studio_models}


def _plain(name: str) -> str:
    return name.lower().removeprefix("hf.co/").removeprefix("huggingface.co/").removesuffix(":latest")


class Catalog:
    def __init__(self, models: Iterable[LocalModel] = ()) -> None:
        """Of two with one name, the first keeps it."""
        self._models: dict[str, LocalModel] = {}
        for model in islice(models, MAX_MODELS):
            self._models.setdefault(_plain(model.name), model)

    @property
    def models(self) -> list[LocalModel]:
        return list(self._models.values())

    def find(self, name: str) -> LocalModel | None:
        """The publisher and the quantisation may be left out, where that leaves only one."""
        wanted = _plain(name)
        if found := self._models.get(wanted) or self._models.get(_plain(on_the_hub(name))):
            return found
        fitting = [model for model in self._models.values() if wanted in _short_names(model)]
        return fitting[0] if len(fitting) == 1 else None


def _short_names(model: LocalModel) -> set[str]:
    """A tag of Ollama's is no quantisation: without it, the name means another model."""
    name = _plain(model.name)
    without_quant = name.removesuffix(f":{quant_of(name).lower()}") if model.store != OLLAMA else name
    return {short for whole in (name, without_quant) for short in (whole, whole.rpartition("/")[2])}


def _configured(name: str, options: ModelOptions, found: Catalog) -> LocalModel | None:
    meant = options.model or name
    if meant == SERVED:
        return None
    if is_a_path(meant):
        path = Path(meant).expanduser().absolute()
        model = model_at(only_model_in(path) or path, name, "configuration")
    else:
        model = found.find(meant)
    if model is None:
        return None
    over_its_modelfile = model.options.model_copy(update=options.model_dump(exclude_none=True))
    return replace(model, name=name if options.model else model.name, options=over_its_modelfile)


def read_catalog(settings: Settings) -> Catalog:
    sources = [*map(folder_models, settings.model_folders), *(_STORES[name]() for name in settings.model_stores)]
    found = Catalog(chain(*sources))
    configured = (_configured(name, options, found) for name, options in settings.models.items() if name != SERVED)
    return Catalog([*filter(None, configured), *found.models])


def in_another_programs_store(name: str) -> Path | None:
    """By its whole name, so that a hub's id is not taken for a model that is only like it."""
    models = chain(ollama_models(), lm_studio_models())
    return next((model.path for model in models if _plain(model.name) == _plain(name)), None)

"""The configuration's `[models]`, as the server starts."""

import logging

from tandem.actors.errors import StartupError
from tandem.actors.local_models.catalog import read_catalog
from tandem.actors.local_models.ollama_names import on_the_hub
from tandem.actors.settings import SERVED, ModelOptions, Settings, backend_model, is_a_path

log = logging.getLogger(__name__)


def check_configured_models(settings: Settings) -> None:
    """One that is not there may be on a drive that comes later, so the server starts without it."""
    catalog = read_catalog(settings) if settings.models else None
    for name, options in settings.models.items():
        if remote := backend_model(options.model):
            if remote[0] not in settings.backend:
                raise StartupError(f"The model {name} is {options.model}; give --backend {remote[0]}=URL.")
        elif catalog and options.model != SERVED and catalog.find(name) is None:
            meant = options.model or name
            log.warning("%s under [models] is no whole model on this machine; see `tandem models list`", meant)


def with_configured_model(settings: Settings) -> Settings:
    """`--model` may be an alias, or the name of a model on this machine. A flag wins over the model's own table."""
    name = settings.model or ""
    if name in settings.models and backend_model(settings.models[name].model):
        models = settings.models | {SERVED: ModelOptions(**settings.models[name].for_chats)}
        return settings.model_copy(update={"model": settings.models[name].model, "models": models})
    found = None if is_a_path(name) or backend_model(name) else read_catalog(settings).find(name)
    is_a_hubs_id = "/" in name and name not in settings.models  # it is downloaded, even if a model here is like it
    if found is None or (is_a_hubs_id and found.name != name):
        return settings.model_copy(update={"model": on_the_hub(name)})
    own = {key: value for key, value in found.options.settings.items() if key not in settings.model_fields_set}
    help_for_it = ModelOptions(
        guidance=own.pop("guidance", None), coaching=own.pop("coaching", None), **found.options.for_chats
    )
    model = str(found.path) if found.options.model or found.store == "folder" else found.name
    return settings.model_copy(update=own | {"model": model, "models": settings.models | {SERVED: help_for_it}})

"""Which actors a server has, and what each is built from."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from tandem.actors.errors import StartupError
from tandem.actors.hub import fetch_decider
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.api import DesiredState
from tandem.actors.settings import GIB, Settings
from tandem.ops.driver.engine_choice import chosen_engine
from tandem.ops.driver.supervisor import ActorSpec
from tandem.ops.driver.workforce import Hired
from tandem.packages.workforce.profile import WorkerProfile

_ENGINES = {
    "tandem": "tandem.actors.llm.actor:LlmActor",
    "llama.cpp": "tandem.actors.llama_cpp.actor:LlamaCppActor",
}
_FACTORIES = {
    "api": "tandem.api.actor:ApiActor",
    "store": "tandem.actors.store.actor:StoreActor",
    "library": "tandem.actors.library.actor:LibraryActor",
    "residency": "tandem.actors.residency.actor:ResidencyActor",
    "decider": "tandem.actors.decider.actor:DeciderActor",
    "retriever": "tandem.actors.decider.actor:DeciderActor",
    "worker": "tandem.actors.worker.actor:WorkerActor",
}


def _spec(name: str, kind: str, *arguments: object) -> ActorSpec:
    return ActorSpec(name, kind, _FACTORIES[kind], arguments)


def first_specs(settings: Settings, roster: Mapping[str, WorkerProfile]) -> dict[str, ActorSpec]:
    takes_turns = settings.replicas == 1
    specs = [
        ActorSpec(name, "llm", _ENGINES[settings.engine], (settings.model, settings), takes_turns=takes_turns)
        for name in settings.reasoner_names
    ]
    specs.append(_spec("api", "api", settings, roster))
    specs.append(_spec("store", "store", settings.home, settings.retention_days))
    specs.append(_spec("library", "library", settings.skills))
    specs.append(_spec("residency", "residency", int(settings.memory_floor_gib * GIB)))
    for name in settings.decider_names:
        specs.append(replace(_spec(name, "decider", name, settings), download=partial(fetch_decider, name, settings)))
    return {spec.name: spec for spec in specs}


def later_spec(settings: Settings, hired: Hired | None, url: str, desired: DesiredState) -> ActorSpec:
    if desired.model:
        return _model_spec(desired.model, settings)
    if hired is None:
        raise StartupError(f"There is no {desired.name}; start the server with --workforce.")
    return _spec(desired.name, "worker", hired.records[desired.name.partition("/")[2]], hired.registry, settings, url)


def _model_spec(model: LocalModel, server: Settings) -> ActorSpec:
    """It is given by its path, so nothing is downloaded."""
    if model.use != "chat":
        return replace(_spec(model.actor, "retriever", model.name, server, model), takes_turns=True)
    settings = server.for_another_model(str(model.path), model.options)
    return ActorSpec(
        model.actor,
        "model",
        "",
        (model.name, settings),
        choose_factory=lambda: _ENGINES[chosen_engine(settings)],
        takes_turns=True,
    )

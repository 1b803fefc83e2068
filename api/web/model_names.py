"""Which model a request's name means."""

import contextlib
import difflib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from tandem.actors.errors import BadRequestError, NotFoundError
from tandem.actors.local_models.model import LocalModel
from tandem.actors.settings import SERVED, ChatDefaults, Settings, backend_model
from tandem.api.chat.turn import WORKER
from tandem.api.reasoners.local_models import LocalModels
from tandem.api.web.created_models import CreatedModels

# Clients send these by themselves, for a title or a subagent, whatever their user has chosen.
_HOSTED_NAME = re.compile(r"(?:(?:openai|anthropic|google)/)?(?:claude-|(?:chat)?gpt-\d|o\d(?:-|$)|codex-|gemini-)")


def _own_names(served: str) -> set[str]:
    """With and without its publisher or its folder."""
    name = remote[1] if (remote := backend_model(served)) else served
    return {name, name.rstrip("/").rpartition("/")[2], name.removesuffix(":latest")}


@dataclass(frozen=True, slots=True)
class ModelNames:
    settings: Settings
    workers: Collection[str]
    backend_models: Callable[[], Mapping[str, str]]
    local: LocalModels
    created: CreatedModels

    async def find(self, name: str | None) -> tuple[str, str]:
        """Its name for the client, and for the stages."""
        name = name or SERVED
        if created := self.created.find(name):
            return name, (await self._find(created.model))[1]
        return await self._find(name)

    def defaults_of(self, name: str | None) -> ChatDefaults:
        """Of a name that has been found."""
        name = self._untagged(name or SERVED)
        if created := self.created.find(name):
            return created
        is_elsewhere = name in self._worker_names or name.startswith("backend:") or name in self.backend_models()
        if name in self.aliases or (is_elsewhere and name not in self.settings.models):
            return self.settings.models.get(name, ChatDefaults())
        local = self.local.catalog.find(name) if name != SERVED else None
        return local.options if local else self.settings.served_options

    def _untagged(self, name: str) -> str:
        """Ollama's clients add `:latest` to any name. A backend's model may have it as its own."""
        bare = name.removesuffix(":latest")
        known = {SERVED, *self._worker_names, *self.settings.models, *self.backend_models()}
        known |= _own_names(self.settings.model or "")
        return bare if name not in known and (bare in known or bare in self.backend_models().values()) else name

    async def _find(self, name: str) -> tuple[str, str]:
        name = self._untagged(name)
        if name == SERVED:
            return SERVED, SERVED
        if name in self._worker_names or name.startswith("backend:"):
            return name, name
        if name not in self.settings.models and (found := self._on_a_backend_or_served(name)):
            return found
        if other := self.aliases.get(name):
            return name, other
        if _HOSTED_NAME.match(name) and not (await self.local.last_read()).find(name):
            return SERVED, SERVED
        if model := await self.local.find(name):
            return self._on_this_machine(model)
        if name in _own_names(self.settings.model or ""):
            return SERVED, SERVED
        raise self._unknown(name)

    async def for_chat(self) -> dict[str, str]:
        """From each name that is listed, to its name for the stages."""
        own = {name: name for name in (SERVED, *self._worker_names)}
        models = [model for model in (await self.local.refresh()).models if model.use == "chat"]
        listed = own | dict(self.backend_models()) | self.aliases
        local = dict(map(self._on_this_machine, models))
        listed |= {name: model for name, model in local.items() if name not in listed}
        for name in list(self.created.by_name):
            with contextlib.suppress(NotFoundError):  # its model has been deleted
                listed[name] = (await self.find(name))[1]
        return listed

    @property
    def aliases(self) -> dict[str, str]:
        """Of the served model, and of backends' models. One of a model on this machine is in the catalog."""
        meant = {name: options.model or "" for name, options in self.settings.models.items()}
        return {name: model for name, model in meant.items() if model == SERVED or backend_model(model)}

    @property
    def _worker_names(self) -> list[str]:
        return [WORKER + worker for worker in self.workers]

    def _on_a_backend_or_served(self, name: str) -> tuple[str, str] | None:
        backend_models = self.backend_models()
        if remote := backend_models.get(name) or backend_models.get(f"{name}:latest"):
            return name, remote
        if name in _own_names(self.settings.model or ""):
            return SERVED, SERVED
        return None

    def _on_this_machine(self, model: LocalModel) -> tuple[str, str]:
        if model.use != "chat":
            raise BadRequestError(f"{model.name} is a model for {model.use}, and cannot chat.", param="model")
        return model.name, SERVED if self.local.is_served(model) else model.actor

    def _unknown(self, name: str) -> NotFoundError:
        local = [model.name for model in self.local.catalog.models if model.use == "chat"]
        known = [SERVED, *self._worker_names, *self.backend_models(), *local]
        alike = difflib.get_close_matches(name[:140], known, n=1)
        advice = f"Did you mean {alike[0]!r}?" if alike else f"The served one is called {SERVED!r}."
        message = f"There is no model {name[:140]!r}. {advice} /v1/models lists them all, and a chat downloads none."
        return NotFoundError(message, param="model", code="model_not_found")

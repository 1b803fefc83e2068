"""Finds out whether a backend's model can be steered, and remembers that until the backend lists it otherwise."""

import asyncio
import logging
from dataclasses import dataclass

from cachetools import LRUCache

from tandem.actors.actor import in_background
from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.errors import BackendError
from tandem.actors.settings import Settings
from tandem.api.reasoners.connection import Connection
from tandem.api.reasoners.listing import Listing
from tandem.api.reasoners.steering.engine import NotSteerableError, RawEngine
from tandem.api.reasoners.steering.llama_cpp import LlamaCpp
from tandem.api.reasoners.steering.model import SteeredModel
from tandem.api.reasoners.steering.ollama import Ollama
from tandem.api.reasoners.steering.vllm import Vllm

log = logging.getLogger(__name__)

ENGINES: dict[str, type[RawEngine]] = {"llama.cpp": LlamaCpp, "Ollama": Ollama, "vLLM": Vllm}

_MAX_MODELS = 64


@dataclass(frozen=True, slots=True)
class Route:
    """How chats reach one model."""

    text: str  # for its owner
    model: SteeredModel | None = None  # None: by the backend's chat route
    parameters: int = 0
    is_settled: bool = True  # if not, the backend is asked again next time


def _by_chat(reason: str, *, is_settled: bool = True) -> Route:
    return Route(f"by its chat route, since {reason}", is_settled=is_settled)


class Routes:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._heads = ChatHeads()
        self._searches: LRUCache[str, tuple[Json, asyncio.Task[Route]]] = LRUCache(_MAX_MODELS)
        self._found: LRUCache[str, Route] = LRUCache(_MAX_MODELS)

    def known(self, model: str) -> Route | None:
        return self._found.get(model)

    def forget(self) -> None:
        """A backend that was down may come back with other settings."""
        self._searches.clear()

    async def of(self, model: str, listing: Listing) -> Route:
        if not self._settings.steering:
            return _by_chat("steering is off")
        if listing.program not in ENGINES:
            return _by_chat(f"{listing.program or 'this server'} shows no chat template")
        entry = listing.entry_of(model)
        if not entry and listing.program != "llama.cpp":
            return _by_chat("it does not list this model")
        if listing.program != "Ollama":  # the others give the time of the request, and a status
            entry = {key: entry.get(key) for key in ("id", "root", "meta")}
        searched, search = self._searches.get(model, (None, None))
        if search is None or searched != entry or (search.done() and not search.result().is_settled):
            engine = ENGINES[listing.program](self._connection, model, entry)
            search = in_background(self._find(model, listing.program, engine))
            self._searches[model] = entry, search
        return await asyncio.shield(search)

    async def _find(self, model: str, program: str, engine: RawEngine) -> Route:
        try:
            description = await engine.describe()
            steered = await asyncio.to_thread(SteeredModel, engine, description, self._heads)
            route = Route(
                f"steered on {program}, in the {steered.dialect.name} dialect", steered, description.parameters
            )
        except NotSteerableError as reason:
            route = _by_chat(str(reason))
        except BackendError as error:  # a chat that changed its route would lose its cache
            before = self.known(model)
            if before and before.model:
                return Route(before.text, before.model, before.parameters, is_settled=False)
            route = _by_chat(f"it did not describe the model ({error.message})", is_settled=False)
        except (ValueError, TypeError, LookupError):
            route = _by_chat("Tandem cannot read its description of the model")
        if route.text != (self.known(model) or Route("")).text:
            log.info("On the backend %s, %s runs %s", self._connection.name, model, route.text)
        self._found[model] = route
        return route

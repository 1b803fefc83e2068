"""One interface over all that can write an answer, and the choice among them for a chat."""

import contextlib
import re
import secrets
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from tandem.actors.chat.events import ChatEvent, Finished
from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import FailedError, NotFoundError, RetryLaterError
from tandem.actors.messages.llm import Cancel, CountPrompt, Generate
from tandem.actors.settings import Settings, backend_model
from tandem.api.devices.device import Device
from tandem.api.devices.devices import Devices
from tandem.api.peers import Peers
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.child_engine import MODEL, ChildEngine
from tandem.api.reasoners.homes import Homes

Events = AsyncGenerator[list[ChatEvent], None]

_RESERVED_NAME = re.compile(r"tandem$|worker/|backend:")


@dataclass(frozen=True, slots=True)
class Reasoner:
    name: str
    device: Device
    generate: Callable[[ChatRequest], Events]  # from Accepted to Finished; closing it cancels the work
    is_local: bool = False  # it is Tandem's own engine
    is_steered: bool = False  # Tandem writes its prompt and holds its grammar
    context_tokens: int | None = None
    is_served: bool = True  # it is the model that the server was started with


class Reasoners:
    def __init__(
        self,
        settings: Settings,
        peers: Peers,
        devices: Devices,
        backends: Mapping[str, Backend],
    ) -> None:
        self._settings = settings
        self._peers = peers
        self._devices = devices
        self._backends = backends
        self._homes = Homes()
        self.child = ChildEngine(settings, peers) if settings.engine == "llama.cpp" else None

    def choose(
        self,
        request: ChatRequest,
        model: str | None = None,
        backend_key: str | None = None,
    ) -> Reasoner:
        """`model` may name a backend's; anything else is the served model."""
        if remote := backend_model(model) or backend_model(self._settings.model):
            return self._on_backend(request, model, *remote, backend_key)
        replica = self._replica(request)
        device = self._devices.of_actor(replica)
        if self.child:
            return Reasoner(replica, device, self.child.generate, is_steered=True)
        return Reasoner(replica, device, partial(self._generate, replica), is_local=True, is_steered=True)

    def _on_backend(
        self, request: ChatRequest, model: str | None, backend_id: str, name: str, key: str | None
    ) -> Reasoner:
        if backend_id not in self._backends:
            message = f"There is no backend {backend_id[:80]!r}; start the server with --backend ID=URL."
            raise NotFoundError(message, param="model", code="model_not_found")
        is_served = not backend_model(model) or model == self._settings.model
        sharing = self._sharing(backend_id, name) if is_served else []
        if sharing and sharing != [backend_id]:
            backend_id = self._homes.of(name, request, sharing)
        backend = self._backends[backend_id]
        return Reasoner(
            f"backend:{backend_id}",
            self._devices.of_backend(backend_id),
            partial(self._generate_on_backend, backend_id, name, key),
            is_steered=backend.is_steered(name),
            context_tokens=backend.context_tokens(name),
            is_served=is_served,
        )

    def _sharing(self, backend_id: str, name: str) -> list[str]:
        """The backends that answer, and list a model of this name, if the one that was named does."""
        listings = {other: backend.listing for other, backend in self._backends.items() if backend.listing}
        listing_it = [other for other, listing in listings.items() if listing.listed_name(name)]
        return [other for other in listing_it if not listings[other].problem] if backend_id in listing_it else []

    async def served_route(self) -> str:
        """Nothing for Tandem's own engine, and for one that does not answer."""
        if remote := backend_model(self._settings.model):
            backend = self._backends[remote[0]]
            return "" if not backend.listing or backend.listing.problem else (await backend.route(remote[1])).text
        with contextlib.suppress(RetryLaterError):
            return (await (await self.child.backend()).route(MODEL)).text if self.child else ""
        return ""

    def served_backends_parameters(self) -> int:
        """0 where they are not known."""
        remote = backend_model(self._settings.model)
        return self._backends[remote[0]].parameters(remote[1]) if remote else 0

    def context_tokens(self, model: str | None = None) -> int | None:
        if remote := backend_model(model) or backend_model(self._settings.model):
            backend = self._backends.get(remote[0])
            return backend.context_tokens(remote[1]) if backend else None
        loaded = self._peers["llm"].model
        return loaded.context_tokens if loaded else self._settings.context

    def backend_models(self) -> dict[str, str]:
        """From the name that each answers to, to `backend:ID/NAME`. Of two with one name, the first keeps it."""
        models: dict[str, str] = {}
        for backend_id, backend in self._backends.items():
            for name in backend.listing.contexts if backend.listing else ():
                full_name = f"backend:{backend_id}/{name}"
                is_taken = name in models or _RESERVED_NAME.match(name)
                models[full_name if is_taken else name] = full_name
        return models

    async def count_tokens(self, request: ChatRequest, model: str | None) -> int:
        if remote := backend_model(model) or backend_model(self._settings.model):
            backend = self._backends.get(remote[0])
            return await backend.count_tokens(remote[1], request) if backend else request.estimated_tokens
        if self.child:
            return await (await self.child.backend()).count_tokens(MODEL, request)
        return await self._peers.ask(self._replica(request), CountPrompt(request.without_extras()))

    def _replica(self, request: ChatRequest) -> str:
        ready = [name for name in self._settings.reasoner_names if self._peers[name].address]
        if not ready:
            raise self._peers.absence("llm")
        return ready[0] if self._settings.replicas == 1 else self._homes.of("", request, ready)

    async def _generate_on_backend(self, backend_id: str, name: str, key: str | None, request: ChatRequest) -> Events:
        with self._homes.working(backend_id):
            async with aclosing(self._backends[backend_id].generate(name, request, key)) as batches:
                async for batch in batches:
                    yield batch

    async def _generate(self, replica: str, request: ChatRequest) -> Events:
        address = self._peers.address(replica)
        request_id = secrets.token_hex(8)
        message = Generate(request_id, request.without_extras(), with_progress=True)
        finished = False
        try:
            with self._homes.working(replica):
                async with aclosing(address.stream(message)) as batches:
                    async for batch in batches:
                        finished = isinstance(batch[-1], Finished)
                        yield batch
                        if finished:
                            return
            raise FailedError("The model dropped this request. Try again.")
        finally:
            if not finished:
                address.tell(Cancel(request_id))

"""One interface over all that can write an answer, and the choice among them for a chat."""

import contextlib
import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from tandem.actors.chat.events import ChatEvent, Finished
from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import FailedError, NotFoundError, RetryLaterError
from tandem.actors.messages.llm import Cancel, CountPrompt, Generate
from tandem.actors.settings import Coaching, Guidance, Settings, backend_model
from tandem.api.devices.device import Device
from tandem.api.devices.devices import Devices
from tandem.api.leases import Leases
from tandem.api.peers import Peers
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.child_engine import MODEL, ChildEngine
from tandem.api.reasoners.homes import Homes
from tandem.api.reasoners.local_models import LocalModels

Events = AsyncGenerator[list[ChatEvent], None]

_RESERVED_NAME = re.compile(r"tandem$|worker/|backend:")


@dataclass(frozen=True, slots=True)
class OtherModel:
    """What decides how much help it gets. None leaves that to the server's setting."""

    parameters: int = 0  # where they are known
    guidance: Guidance | None = None
    coaching: Coaching | None = None


@dataclass(frozen=True, slots=True)
class Reasoner:
    name: str
    device: Device
    generate: Callable[[ChatRequest], Events]  # from Accepted to Finished; closing it cancels the work
    is_local: bool = False  # it is Tandem's own engine
    is_steered: bool = False  # Tandem writes its prompt and holds its grammar
    context_tokens: int | None = None
    other: OtherModel | None = None  # None: it is the model that the server was started with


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
        self._children: dict[str, ChildEngine] = {}
        self.child = self._child_of("llm") if settings.engine == "llama.cpp" else None
        self.local = LocalModels(settings, peers)
        self.leases = Leases(peers, settings.batch_size + settings.queue_size, settings.keep_alive)

    @contextlib.asynccontextmanager
    async def held(self, request: ChatRequest, model: str, backend_key: str | None = None) -> AsyncIterator[Reasoner]:
        """For a whole turn. A model on this machine is loaded if need be, and stays so until the block ends."""
        if local := self.local.of_actor(model):
            async with self.leases.using(local.actor, local):
                info = self._peers[local.actor].model
                other = OtherModel(info.parameters if info else 0, local.options.guidance, local.options.coaching)
                yield replace(self._on_actor(local.actor), context_tokens=self.context_tokens(model), other=other)
        elif self._is_leased(model):
            async with self.leases.using("llm"):
                yield self._on_actor("llm")
        else:
            yield self.choose(request, model, backend_key)

    def _is_leased(self, model: str | None) -> bool:
        """Replicas are never unloaded."""
        return not backend_model(model) and self._settings.reasoner_names == ["llm"]

    def choose(
        self,
        request: ChatRequest,
        model: str | None = None,
        backend_key: str | None = None,
    ) -> Reasoner:
        """`model` may name a backend's; anything else is the served model, which is held for each completion."""
        if remote := backend_model(model) or backend_model(self._settings.model):
            return self._on_backend(request, model, *remote, backend_key)
        if self._is_leased(model):
            return replace(self._on_actor("llm"), generate=self._generate_under_a_lease)
        return self._on_actor(self._replica(request))

    def is_unloaded(self, model: str | None) -> bool:
        return self._is_leased(model) and not self._peers["llm"].address

    async def _generate_under_a_lease(self, request: ChatRequest) -> Events:
        async with self.leases.using("llm"), aclosing(self._on_actor("llm").generate(request)) as batches:
            async for batch in batches:
                yield batch

    def _on_actor(self, actor: str) -> Reasoner:
        device = self._devices.of_actor(actor)
        if self._has_child(actor):
            return Reasoner(actor, device, self._child_of(actor).generate, is_steered=True)
        return Reasoner(actor, device, partial(self._generate, actor), is_local=True, is_steered=True)

    def _has_child(self, actor: str) -> bool:
        info = self._peers[actor].model
        return bool(info and info.socket)

    def _child_of(self, actor: str) -> ChildEngine:
        if actor not in self._children:
            self._children[actor] = ChildEngine(self._settings, self._peers, actor)
        return self._children[actor]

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
            other=None if is_served else OtherModel(backend.parameters(name)),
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
        if local := self.local.of_actor(model):
            info = self._peers[local.actor].model
            return info.context_tokens if info else local.options.context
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

    async def count_tokens(self, request: ChatRequest, model: str) -> int:
        if not self.local.of_actor(model) and (remote := backend_model(model) or backend_model(self._settings.model)):
            backend = self._backends.get(remote[0])
            return await backend.count_tokens(remote[1], request) if backend else request.estimated_tokens
        async with self.held(request, model) as reasoner:
            if self._has_child(reasoner.name):
                return await (await self._child_of(reasoner.name).backend()).count_tokens(MODEL, request)
            return await self._peers.ask(reasoner.name, CountPrompt(request.without_extras()))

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

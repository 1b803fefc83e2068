"""One interface over both, and the choice of a replica for a chat."""

import re
import secrets
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache

from tandem.actors.chat.events import ChatEvent, Finished
from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import FailedError, NotFoundError
from tandem.actors.messages.llm import Cancel, CountPrompt, Generate
from tandem.actors.settings import Settings, backend_model
from tandem.api.devices.device import Device
from tandem.api.devices.devices import Devices
from tandem.api.journal import digest
from tandem.api.peers import Peers
from tandem.api.reasoners.backend import Backend

Events = AsyncGenerator[list[ChatEvent], None]

_RESERVED_NAME = re.compile(r"tandem$|worker/|backend:")


@dataclass(frozen=True, slots=True)
class Reasoner:
    name: str
    device: Device
    generate: Callable[[ChatRequest], Events]  # from Accepted to Finished; closing it cancels the work
    is_local: bool = False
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
        self._homes: LRUCache[str, str] = LRUCache(4096)
        self._load: Counter[str] = Counter()

    def choose(
        self,
        request: ChatRequest,
        model: str | None = None,
        backend_key: str | None = None,
    ) -> Reasoner:
        """`model` may name a backend's; anything else is the served model."""
        if remote := backend_model(model) or backend_model(self._settings.model):
            backend_id, name = remote
            if backend_id not in self._backends:
                message = f"There is no backend {backend_id[:80]!r}; start the server with --backend ID=URL."
                raise NotFoundError(message, param="model", code="model_not_found")
            generate = partial(self._backends[backend_id].generate, name, key=backend_key)
            device = self._devices.of_backend(backend_id)
            context, is_served = self.context_tokens(model), not backend_model(model) or model == self._settings.model
            return Reasoner(f"backend:{backend_id}", device, generate, context_tokens=context, is_served=is_served)
        replica = self._replica(request)
        return Reasoner(replica, self._devices.of_actor(replica), partial(self._generate, replica), is_local=True)

    def served_backends_parameters(self) -> int:
        """0 where they are not known."""
        remote = backend_model(self._settings.model)
        listing = remote and self._backends[remote[0]].listing
        return listing.parameters if listing else 0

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
        """A backend's are an estimate."""
        if backend_model(model) or backend_model(self._settings.model):
            return request.estimated_tokens
        return await self._peers.ask(self._replica(request), CountPrompt(request.without_extras()))

    def _replica(self, request: ChatRequest) -> str:
        """A chat stays where its cache is. A new one goes to the least work, then the fewest chats."""
        ready = [name for name in self._settings.reasoner_names if self._peers[name].address]
        if not ready:
            raise self._peers.absence("llm")
        if self._settings.replicas == 1:
            return ready[0]
        openings = (message.hashed_text for message in request.messages if message.role == "user")
        chat = digest(next(openings, ""))
        home = self._homes.get(chat)
        if home not in ready:
            settled = Counter(self._homes.values())
            home = min(ready, key=lambda name: (self._load[name], settled[name]))
        self._homes[chat] = home
        return home

    async def _generate(self, replica: str, request: ChatRequest) -> Events:
        address = self._peers.address(replica)
        request_id = secrets.token_hex(8)
        message = Generate(request_id, request.without_extras(), with_progress=True)
        finished = False
        self._load[replica] += 1
        try:
            async with aclosing(address.stream(message)) as batches:
                async for batch in batches:
                    finished = isinstance(batch[-1], Finished)
                    yield batch
                    if finished:
                        return
            raise FailedError("The model dropped this request. Try again.")
        finally:
            self._load[replica] -= 1
            if not finished:
                address.tell(Cancel(request_id))

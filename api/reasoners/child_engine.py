"""An LLM actor's own `llama-server`, as a backend. Each start of it has a new socket."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.actor import in_background
from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BackendError, FailedError
from tandem.actors.settings import Settings
from tandem.api.peers import Peers
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.connection import Connection
from tandem.api.reasoners.slots import Slots

MODEL = "tandem"  # it answers to any name

_SERVER_ERROR = 500


class _SlottedBackend(Backend):
    def __init__(self, connection: Connection, settings: Settings) -> None:
        super().__init__(connection, settings)
        self._slots = Slots(settings.batch_size)

    async def generate(
        self, model: str, request: ChatRequest, key: str | None = None
    ) -> AsyncGenerator[list[ChatEvent], None]:
        async with self._slots.taken(request) as slot:
            if slot.caller != request.caller:
                slot.caller = None
                emptying = {"prompt": ".", "n_predict": 1, "cache_prompt": False, "id_slot": slot.number}
                async for _ in self._connection.replies(f"{self._connection.root_url}/completion", emptying, None):
                    pass
                slot.caller = request.caller
            pinned = replace(request, extra=(request.extra or {}) | {"id_slot": slot.number})
            async with aclosing(super().generate(model, pinned, key)) as batches:
                async for batch in batches:
                    yield batch


class ChildEngine:
    def __init__(self, settings: Settings, peers: Peers, actor: str) -> None:
        self._actor = actor
        self._settings = settings
        self._peers = peers
        self._socket = ""
        self._backend: Backend | None = None

    async def backend(self) -> Backend:
        peer = self._peers[self._actor]
        if not peer.address or not peer.model:
            raise self._peers.absence(self._actor)
        if self._backend is None or self._socket != peer.model.socket:
            if self._backend:
                in_background(self._backend.close())
            self._socket = peer.model.socket
            connection = Connection(
                "llama-server", "http://localhost", None, self._settings.backend_timeout_s, self._socket
            )
            self._backend = _SlottedBackend(connection, self._settings)
        backend = self._backend
        if backend.listing is None or backend.listing.problem:
            await backend.refresh()
        return backend

    async def generate(self, request: ChatRequest) -> AsyncGenerator[list[ChatEvent], None]:
        try:
            async with aclosing((await self.backend()).generate(MODEL, request)) as batches:
                async for batch in batches:
                    yield batch
        except BackendError as error:
            if error.status < _SERVER_ERROR:
                raise
            raise FailedError(f"The model dropped this request. Try again. ({error.message})") from None

"""Another server as the reasoner: steered where that can be done, and otherwise by its chat route."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncGenerator
from dataclasses import replace

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import BackendError, ContextLengthError
from tandem.actors.settings import Settings, backend_model
from tandem.api.reasoners.chat_route import ChatRoute
from tandem.api.reasoners.connection import Connection
from tandem.api.reasoners.listing import OLLAMA_CONTEXT_TOKENS, Listing, read_listing
from tandem.api.reasoners.steering.discovery import Route, Routes
from tandem.api.reasoners.steering.generation import steered_events

log = logging.getLogger(__name__)

_WATCH_S = 10.0
_WATCH_WHEN_DOWN_S = 1.0


class Backend:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._chat_route = ChatRoute(connection)
        self._routes = Routes(connection, settings)
        self.listing: Listing | None = None

    @classmethod
    def of(cls, backend_id: str, settings: Settings) -> "Backend":
        url, key = str(settings.backend[backend_id]), settings.key_of_backend(backend_id)
        return cls(Connection(backend_id, url, key, settings.backend_timeout_s), settings)

    async def embed(self, body: Json, callers_key: str | None) -> bytes:
        """Its reply to a request for OpenAI's embeddings."""
        url = f"{self._connection.base_url}/embeddings"
        return b"".join([reply async for reply in self._connection.replies(url, body, callers_key)])

    async def close(self) -> None:
        await self._connection.close()

    async def refresh(self) -> Listing:
        """While it is down, its models stay as they were last seen."""
        before = self.listing or Listing()
        listing = await read_listing(self._connection)
        if listing.problem:
            listing = replace(before, problem=listing.problem)
            self._routes.forget()
        elif listing.program in ("Ollama", "LM Studio"):  # they state a model's context only while that is loaded
            contexts = {name: tokens or before.contexts.get(name) for name, tokens in listing.contexts.items()}
            listing = replace(listing, contexts=contexts)
        backend_id, served = backend_model(self._settings.model) or ("", "")
        if backend_id == self._connection.name and not listing.problem:
            await self._routes.of(served, listing)  # so that no chat waits for it
        self.listing = listing
        return listing

    async def watch(self) -> None:
        was_down = False
        while True:
            problem = (await self.refresh()).problem
            if problem and not was_down:
                log.warning("The backend %s does not answer: %s", self._connection.name, problem)
            was_down = bool(problem)
            await asyncio.sleep(_WATCH_WHEN_DOWN_S if problem else _WATCH_S)

    async def route(self, model: str) -> Route:
        return await self._routes.of(model, self.listing or Listing())

    def is_steered(self, model: str) -> bool:
        """As far as is known yet."""
        route = self._routes.known(model)
        return bool(route and route.model)

    def parameters(self, model: str) -> int:
        """0 where they are not stated."""
        stated = as_schema((self.listing or Listing()).entry_of(model).get("meta")).get("n_params")
        route = self._routes.known(model)
        return stated if isinstance(stated, int) else route.parameters if route else 0

    def context_tokens(self, model: str) -> int | None:
        """The lower of what it says and what --context does."""
        listing, stated = self.listing or Listing(), self._settings.context
        known = [tokens for tokens in (listing.context_of(model), stated) if tokens]
        return min(known, default=OLLAMA_CONTEXT_TOKENS if listing.program == "Ollama" else None)

    async def count_tokens(self, model: str, request: ChatRequest) -> int:
        """An estimate, unless the model is steered and its engine counts."""
        if (steered := (await self.route(model)).model) and steered.takes(request):
            with contextlib.suppress(BackendError):
                if tokens := await steered.engine.count(await asyncio.to_thread(steered.write_to_count, request)):
                    return tokens
        return request.estimated_tokens

    async def generate(
        self, model: str, request: ChatRequest, key: str | None = None
    ) -> AsyncGenerator[list[ChatEvent], None]:
        """`key` is the caller's, and is used only if the backend has none of its own."""
        listing = self.listing or Listing()
        context = listing.context_of(model) or self._settings.context
        if (steered := (await self.route(model)).model) and steered.takes(request):
            known_context = context and self.context_tokens(model)
            events = steered_events(steered, request, key, known_context, self._settings.thinking_s)
        else:
            # Ollama would drop the oldest messages without a word.
            if listing.program == "Ollama" and context and (tokens := request.estimated_tokens) > context:
                raise ContextLengthError.of(tokens, context)
            events = self._chat_route.generate(model, listing.program, request, key)
        async with contextlib.aclosing(events) as batches:
            async for batch in batches:
                yield batch

"""A completion by a backend's OpenAI-compatible route."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress

import aiohttp
from cachetools import LRUCache

from tandem.actors.chat.events import Accepted, ChatEvent
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import BackendError
from tandem.api.reasoners.connection import MAX_EVENT_BYTES, Connection, overflow_in, refusal
from tandem.api.reasoners.listing import Program
from tandem.api.reasoners.misplaced import Misplaced
from tandem.api.reasoners.quirks import Quirks
from tandem.api.reasoners.steering.vllm_limit import with_fitting_limit
from tandem.api.wire.openai_chat.backend_reply import ReplyReader, error_of

_MAX_TRIES = 8
_REFUSALS = (400, 422, 500)  # llama.cpp answers 500 where a template refuses a chat


class ChatRoute:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._quirks: LRUCache[str, Quirks] = LRUCache(256)  # by model

    async def generate(
        self, model: str, program: Program, request: ChatRequest, key: str | None
    ) -> AsyncGenerator[list[ChatEvent], None]:
        quirks = self._quirks.setdefault(model, Quirks())
        quirks.program = program
        url = self._connection.base_url + ("/completions" if request.is_plain_text else "/chat/completions")
        reader, misplaced = ReplyReader(), Misplaced(request, quirks.opens_thoughts)
        body = quirks.body(model, request)
        if program == "vLLM" and request.is_plain_text:
            with suppress(BackendError):  # a proxy before it may pass on OpenAI's routes alone
                body = await with_fitting_limit(self._connection, body)
        with self._connection.failures_named():
            response, body = await self._open(url, body, key, quirks)
            # It counts as accepted with its first event, which may yet be a refusal.
            accepted: list[ChatEvent] = [Accepted(input_tokens=request.estimated_tokens, sent=body)]
            async with response:
                async for events in self._read(response, reader):
                    quirks.reasoning_key = reader.reasoning_key or quirks.reasoning_key
                    if batch := [*accepted, *misplaced.put_right(events)]:
                        yield batch
                    accepted = []

    async def _open(self, url: str, body: Json, key: str | None, quirks: Quirks) -> tuple[aiohttp.ClientResponse, Json]:
        """With the body that the backend has taken."""
        first = body
        for _ in range(_MAX_TRIES):
            response = await self._connection.send(url, body, key)
            if response.status < 300:
                quirks.learn(first, body)
                return response, body
            async with response:
                content = await self._connection.content(response, MAX_EVENT_BYTES)
            another = quirks.after_refusal(body, error_of(content).message)
            if response.status not in _REFUSALS or another is None:
                break
            body = another
        raise refusal(response, content)

    async def _read(self, response: aiohttp.ClientResponse, reader: ReplyReader) -> AsyncIterator[list[ChatEvent]]:
        try:
            if response.content_type != "text/event-stream":
                whole = reader.read(await self._connection.content(response))
                yield [*whole, *reader.last_events()]
                return
            async for payloads in self._connection.events(response):
                events: list[ChatEvent] = []
                try:
                    for payload in payloads:
                        events += reader.read(payload)
                except BackendError:
                    if events:
                        yield events
                    raise
                if events:
                    yield events
                if reader.done:
                    break
            yield reader.last_events()
        except BackendError as error:
            raise overflow_in(error) or error from None

"""An OpenAI-compatible server as the reasoner."""

import asyncio
import logging
import re
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import replace

import aiohttp  # httpx would add 2 ms to every turn
from cachetools import LRUCache
from pydantic_core import to_json

from tandem.actors.chat.events import Accepted, ChatEvent
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import BackendError, ContextLengthError, RetryLaterError, TandemError, first_line
from tandem.actors.settings import Settings, is_loopback
from tandem.api.reasoners.listing import OLLAMA_CONTEXT_TOKENS, Listing, read_listing
from tandem.api.reasoners.quirks import Quirks
from tandem.api.wire.openai_chat.backend_reply import ReplyReader, error_of

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = 64 * 2**20
MAX_EVENT_BYTES = 4 * 2**20

_CONNECT_S = 5.0
_KEEP_ALIVE_S = 2.0  # shorter than servers keep theirs, or a request meets a closing connection
_MAX_TRIES = 4
_WATCH_S = 10.0
_WATCH_WHEN_DOWN_S = 1.0
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|exceed_context|prompt is too long|maximum model length|\bn_ctx\b", re.IGNORECASE
)


def _retry_after_s(response: aiohttp.ClientResponse) -> int:
    wait = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]{1,6}", wait):
        return int(wait)
    return 1


def _overflow(said: TandemError) -> ContextLengthError | None:
    if not _OVERFLOW.search(f"{said.message} {said.code} {said.type}"):
        return None
    message = f"This model's maximum context length is exceeded: {said.message}"
    return ContextLengthError(message, param="messages", code="context_length_exceeded")


def _refusal(response: aiohttp.ClientResponse, content: bytes) -> TandemError:
    said = error_of(content)
    status = response.status
    if status in (400, 413, 422, 500) and (overflow := _overflow(said)):
        return overflow
    error: BackendError | RetryLaterError = said
    if status in (429, 503):
        error = RetryLaterError(said.message, param=said.param, code=said.code)
        error.type = said.type
        error.retry_after_s = _retry_after_s(response)
    if 400 <= status < 500 or status in (503, 504):
        error.status = status
    return error


class Backend:
    def __init__(self, backend_id: str, settings: Settings) -> None:
        url = settings.backend[backend_id]
        base_url = str(url).rstrip("/")
        if url.path in (None, "/"):
            base_url += "/v1"
        self._id = backend_id
        self._key = settings.key_of_backend(backend_id)
        self._base_url = base_url
        self._stated_context = settings.context
        self._quirks: LRUCache[str, Quirks] = LRUCache(256)  # by model
        self.listing: Listing | None = None
        self._has_password = bool(url.username)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_S),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_S, sock_read=settings.backend_timeout_s),
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=not is_loopback(url.host or ""),  # a proxy is no way to this machine
        )

    async def close(self) -> None:
        await self._session.close()

    async def refresh(self) -> Listing:
        """While it is down, its models stay as they were last seen."""
        before = self.listing or Listing()
        listing = await read_listing(self._session, self._base_url, self._headers(None))
        if listing.problem:
            listing = replace(before, problem=listing.problem)
        elif listing.is_ollama:  # it states a model's context only while that is loaded
            contexts = {name: tokens or before.contexts.get(name) for name, tokens in listing.contexts.items()}
            listing = replace(listing, contexts=contexts)
        self.listing = listing
        return listing

    async def watch(self) -> None:
        was_down = False
        while True:
            problem = (await self.refresh()).problem
            if problem and not was_down:
                log.warning("The backend %s does not answer: %s", self._id, problem)
            was_down = bool(problem)
            await asyncio.sleep(_WATCH_WHEN_DOWN_S if problem else _WATCH_S)

    def context_tokens(self, model: str) -> int | None:
        """The lower of what it says and what --context does."""
        listing = self.listing or Listing()
        known = [tokens for tokens in (listing.context_of(model), self._stated_context) if tokens]
        return min(known, default=OLLAMA_CONTEXT_TOKENS if listing.is_ollama else None)

    async def generate(
        self, model: str, request: ChatRequest, key: str | None = None
    ) -> AsyncGenerator[list[ChatEvent], None]:
        """`key` is the caller's, and is used only if the backend has none of its own."""
        quirks = self._quirks.setdefault(model, Quirks())
        quirks.is_ollama = bool(self.listing and self.listing.is_ollama)
        if quirks.is_ollama:
            self._refuse_overflow(model, request)
        url = self._base_url + ("/completions" if request.is_plain_text else "/chat/completions")
        try:
            async with await self._open(url, quirks.body(model, request), self._headers(key), quirks) as response:
                reader = ReplyReader()
                async for events in self._read(response, reader):
                    quirks.reasoning_key = reader.reasoning_key or quirks.reasoning_key
                    yield events
        except TimeoutError as error:
            message = f"The backend {self._id} did not answer in time; see TANDEM_BACKEND_TIMEOUT_S."
            late = BackendError(message)
            late.status = 504
            raise late from error
        except aiohttp.ClientError as error:
            message = f"The backend {self._id} failed ({first_line(error)}); check that it is running."
            raise BackendError(message) from error

    def _refuse_overflow(self, model: str, request: ChatRequest) -> None:
        """Ollama would drop the oldest messages without a word."""
        context = (self.listing and self.listing.context_of(model)) or self._stated_context
        if context and (tokens := request.estimated_tokens) > context:
            raise ContextLengthError.of(tokens, context)

    async def _read(self, response: aiohttp.ClientResponse, reader: ReplyReader) -> AsyncIterator[list[ChatEvent]]:
        """It counts as accepted with its first event, which may yet be a refusal."""
        accepted: list[ChatEvent] = [Accepted()]
        try:
            if response.content_type != "text/event-stream":
                whole = reader.read(await self._content(response, MAX_REPLY_BYTES))
                yield [*accepted, *whole, *reader.last_events()]
                return
            async for payloads in self._events(response):
                events: list[ChatEvent] = []
                try:
                    for payload in payloads:
                        events += reader.read(payload)
                except BackendError:
                    if events:
                        yield [*accepted, *events]
                    raise
                if events:
                    yield [*accepted, *events]
                    accepted = []
                if reader.done:
                    break
            yield [*accepted, *reader.last_events()]
        except BackendError as error:
            raise _overflow(error) or error from None

    def _headers(self, callers_key: str | None) -> dict[str, str]:
        headers = {"content-type": "application/json"}
        key = self._key or callers_key
        if key and not self._has_password:
            headers["authorization"] = f"Bearer {key}"
        return headers

    async def _open(self, url: str, body: Json, headers: dict[str, str], quirks: Quirks) -> aiohttp.ClientResponse:
        first = body
        for _ in range(_MAX_TRIES):
            response = await self._session.post(url, data=to_json(body), headers=headers, allow_redirects=False)
            if response.status < 300:
                quirks.learn(first, body)
                return response
            async with response:
                content = await self._content(response, MAX_EVENT_BYTES)
            another = quirks.after_refusal(body, error_of(content).message)
            if response.status != 400 or another is None:
                break
            body = another
        raise _refusal(response, content)

    async def _content(self, response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
        return b"".join([piece async for piece in self._pieces(response, max_bytes)])

    async def _pieces(self, response: aiohttp.ClientResponse, max_bytes: int) -> AsyncIterator[bytes]:
        received = 0
        async for piece in response.content.iter_any():
            received += len(piece)
            if received > max_bytes:
                message = f"The backend {self._id} sent more than {max_bytes // 2**20} MiB in one reply."
                raise BackendError(message)
            yield piece

    async def _events(self, response: aiohttp.ClientResponse) -> AsyncIterator[list[bytes]]:
        """The data lines of whatever has arrived."""
        rest = bytearray()
        async for piece in self._pieces(response, MAX_REPLY_BYTES):
            *lines, tail = piece.split(b"\n")
            if lines:
                lines[0] = bytes(rest) + lines[0]
                rest.clear()
            rest += tail
            if len(rest) > MAX_EVENT_BYTES:
                message = f"The backend {self._id} sent an event of over {MAX_EVENT_BYTES // 2**20} MiB."
                raise BackendError(message)
            data_lines = [line for line in lines if line.startswith((b"data:", b"error:"))]
            yield [line.partition(b":")[2].strip() for line in data_lines]
        if rest.startswith(b"data:"):
            yield [bytes(rest[5:]).strip()]

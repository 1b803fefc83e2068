"""An OpenAI-compatible server as the reasoner."""

import re
from collections.abc import AsyncGenerator, AsyncIterator

import aiohttp  # httpx would add 2 ms to every turn
from pydantic_core import to_json

from tandem.actors.chat import Accepted, ChatEvent, ChatRequest, Json
from tandem.actors.errors import BackendError, ContextLengthError, RetryLaterError, TandemError, first_line
from tandem.actors.settings import Settings, is_loopback
from tandem.api.wire.openai_chat.backend_reply import ReplyReader, error_of
from tandem.api.wire.openai_chat.backend_request import backend_body

MAX_REPLY_BYTES = 64 * 2**20
MAX_EVENT_BYTES = 4 * 2**20

_CONNECT_S = 5.0
_KEEP_ALIVE_S = 2.0  # shorter than servers keep theirs, so that no request goes into a closing connection
_LIMITS = ("max_tokens", "max_completion_tokens")
_OVERFLOW = re.compile(r"context[ _](length|size|window)|exceed_context|prompt is too long", re.IGNORECASE)
_ABOUT_THE_LIMIT = re.compile(r"max_tokens|max_completion_tokens|in the completion|output tokens")


class Backend:
    def __init__(self, backend_id: str, settings: Settings) -> None:
        url = settings.backend[backend_id]
        self._id, self._key = backend_id, settings.key_of_backend(backend_id)
        self._url = str(url).rstrip("/") + "/v1" * (url.path in (None, "/")) + "/chat/completions"
        self._has_password = bool(url.username)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_S),
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_S, sock_read=settings.backend_timeout_s),
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=not is_loopback(url.host or ""),  # a proxy is no way to this machine
        )

    async def generate(
        self, model: str, request: ChatRequest, key: str | None = None
    ) -> AsyncGenerator[list[ChatEvent], None]:
        """`key` is the caller's, and is used only if the backend has none of its own."""
        try:
            key = None if self._has_password else self._key or key
            async with await self._open(backend_body(model, request), key) as response:
                yield [Accepted()]
                reader = ReplyReader()
                if response.content_type == "text/event-stream":
                    async for payloads in self._events(response):
                        if events := [event for payload in payloads for event in reader.read(payload)]:
                            yield events
                        if reader.done:
                            break
                else:
                    yield reader.read(b"".join([piece async for piece in self._pieces(response, MAX_REPLY_BYTES)]))
                yield [reader.finish()]
        except TimeoutError as error:
            late = BackendError(f"The backend {self._id} did not answer in time; see TANDEM_BACKEND_TIMEOUT_S.")
            late.status = 504
            raise late from error
        except aiohttp.ClientError as error:
            cause = first_line(error)
            raise BackendError(f"The backend {self._id} failed ({cause}); check that it is running.") from error

    async def _open(self, body: Json, key: str | None) -> aiohttp.ClientResponse:
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {})
        response = await self._session.post(self._url, data=to_json(body), headers=headers, allow_redirects=False)
        if response.status < 300:
            return response
        async with response:
            error = self._refusal(response, b"".join([p async for p in self._pieces(response, MAX_EVENT_BYTES)]))
        # An output limit above the context is routine, and some servers refuse it instead of clamping it.
        if response.status == 400 and _ABOUT_THE_LIMIT.search(error.message) and body.keys() & _LIMITS:
            return await self._open({name: value for name, value in body.items() if name not in _LIMITS}, key)
        raise error

    def _refusal(self, response: aiohttp.ClientResponse, content: bytes) -> TandemError:
        said, status = error_of(content), response.status
        if status in (400, 413, 422, 500) and _OVERFLOW.search(f"{said.message} {said.code} {said.type}"):
            message = f"This model's maximum context length is exceeded: {said.message}"
            return ContextLengthError(message, param="messages", code="context_length_exceeded")
        error: BackendError | RetryLaterError = said
        if status in (429, 503):
            error = RetryLaterError(said.message, param=said.param, code=said.code)
            wait = response.headers.get("retry-after", "")
            error.type, error.retry_after_s = said.type, int(wait) if re.fullmatch(r"[0-9]{1,6}", wait) else 1
        error.status = status if 400 <= status < 500 or status in (503, 504) else 502
        return error

    async def _pieces(self, response: aiohttp.ClientResponse, most_bytes: int) -> AsyncIterator[bytes]:
        received = 0
        async for piece in response.content.iter_any():
            received += len(piece)
            if received > most_bytes:
                raise BackendError(f"The backend {self._id} sent more than {most_bytes // 2**20} MiB in one reply.")
            yield piece

    async def _events(self, response: aiohttp.ClientResponse) -> AsyncIterator[list[bytes]]:
        """The data lines of whatever has arrived."""
        rest = b""
        async for piece in self._pieces(response, MAX_REPLY_BYTES):
            *lines, rest = (rest + piece).split(b"\n")
            if len(rest) > MAX_EVENT_BYTES:
                raise BackendError(f"The backend {self._id} sent an event of over {MAX_EVENT_BYTES // 2**20} MiB.")
            yield [line.partition(b":")[2].strip() for line in lines if line.startswith((b"data:", b"error:"))]
        if rest.startswith(b"data:"):
            yield [rest[5:].strip()]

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
_KEEP_ALIVE_S = 2.0  # shorter than servers keep theirs, or a request meets a closing connection
_LIMITS = ("max_tokens", "max_completion_tokens")
_OVERFLOW = re.compile(r"context[ _](length|size|window)|exceed_context|prompt is too long", re.IGNORECASE)
_ABOUT_THE_LIMIT = re.compile(r"max_tokens|max_completion_tokens|in the completion|output tokens")


def _retry_after_s(response: aiohttp.ClientResponse) -> int:
    wait = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]{1,6}", wait):
        return int(wait)
    return 1


def _refusal(response: aiohttp.ClientResponse, content: bytes) -> TandemError:
    said = error_of(content)
    status = response.status
    if status in (400, 413, 422, 500) and _OVERFLOW.search(f"{said.message} {said.code} {said.type}"):
        message = f"This model's maximum context length is exceeded: {said.message}"
        return ContextLengthError(message, param="messages", code="context_length_exceeded")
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
        self._url = f"{base_url}/chat/completions"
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
            async with await self._open(backend_body(model, request), self._headers(key)) as response:
                yield [Accepted()]
                reader = ReplyReader()
                if response.content_type != "text/event-stream":
                    whole = reader.read(await self._content(response, MAX_REPLY_BYTES))
                    yield [*whole, reader.finish()]
                    return
                async for payloads in self._events(response):
                    if events := [event for payload in payloads for event in reader.read(payload)]:
                        yield events
                    if reader.done:
                        break
                yield [reader.finish()]
        except TimeoutError as error:
            message = f"The backend {self._id} did not answer in time; see TANDEM_BACKEND_TIMEOUT_S."
            late = BackendError(message)
            late.status = 504
            raise late from error
        except aiohttp.ClientError as error:
            message = f"The backend {self._id} failed ({first_line(error)}); check that it is running."
            raise BackendError(message) from error

    def _headers(self, callers_key: str | None) -> dict[str, str]:
        headers = {"content-type": "application/json"}
        key = self._key or callers_key
        if key and not self._has_password:
            headers["authorization"] = f"Bearer {key}"
        return headers

    async def _open(self, body: Json, headers: dict[str, str]) -> aiohttp.ClientResponse:
        data = to_json(body)
        response = await self._session.post(self._url, data=data, headers=headers, allow_redirects=False)
        if response.status < 300:
            return response
        async with response:
            error = _refusal(response, await self._content(response, MAX_EVENT_BYTES))
        # An output limit above the context is routine, and some servers refuse it rather than clamp it.
        if response.status == 400 and _ABOUT_THE_LIMIT.search(error.message) and body.keys() & _LIMITS:
            unlimited = {name: value for name, value in body.items() if name not in _LIMITS}
            return await self._open(unlimited, headers)
        raise error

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
        rest = b""
        async for piece in self._pieces(response, MAX_REPLY_BYTES):
            *lines, rest = (rest + piece).split(b"\n")
            if len(rest) > MAX_EVENT_BYTES:
                message = f"The backend {self._id} sent an event of over {MAX_EVENT_BYTES // 2**20} MiB."
                raise BackendError(message)
            data_lines = [line for line in lines if line.startswith((b"data:", b"error:"))]
            yield [line.partition(b":")[2].strip() for line in data_lines]
        if rest.startswith(b"data:"):
            yield [rest[5:].strip()]

"""HTTP to one backend: its key, the limits on its replies, and its refusals as Tandem's errors."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from functools import partial
from typing import Any

import aiohttp  # httpx would add 2 ms to every turn
from pydantic_core import to_json
from yarl import URL

from tandem.actors.chat.request import Json
from tandem.actors.errors import BackendError, ContextLengthError, RetryLaterError, TandemError, first_line
from tandem.actors.settings import is_loopback
from tandem.api.wire.openai_chat.backend_reply import error_of

MAX_REPLY_BYTES = 64 * 2**20
MAX_EVENT_BYTES = 4 * 2**20
ASKING_S = 3.0  # for what a backend says of itself

_CONNECT_S = 5.0
_KEEP_ALIVE_S = 2.0  # shorter than servers keep theirs, or a request meets a closing connection
_PARSED_IN_PLACE_BYTES = 2**20
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|exceed_context|prompt is too long|maximum (model|allowed) length|\bn_ctx\b",
    re.IGNORECASE,
)


def overflow_in(said: TandemError) -> ContextLengthError | None:
    if not _OVERFLOW.search(f"{said.message} {said.code} {said.type}"):
        return None
    message = f"This model's maximum context length is exceeded: {said.message}"
    return ContextLengthError(message, param="messages", code="context_length_exceeded")


def refusal(response: aiohttp.ClientResponse, content: bytes) -> TandemError:
    said = error_of(content)
    status = response.status
    if status in (400, 413, 422, 500) and (overflow := overflow_in(said)):
        return overflow
    error: BackendError | RetryLaterError = said
    if status in (429, 503):
        error = RetryLaterError(said.message, param=said.param, code=said.code)
        error.type = said.type
        wait = response.headers.get("retry-after", "")
        error.retry_after_s = int(wait) if re.fullmatch(r"[0-9]{1,6}", wait) else 1
    if 400 <= status < 500 or status in (503, 504):
        error.status = status
    return error


class Connection:
    def __init__(self, name: str, url: str, key: str | None, silence_s: float, socket: str | None = None) -> None:
        """With `socket`, the path of a Unix socket, the URL's host does not matter."""
        parts = URL(url)
        self.name = name
        self.base_url = url.rstrip("/") + ("/v1" if parts.path == "/" else "")
        self.root_url = self.base_url.removesuffix("/v1")
        self.is_on_this_machine = is_loopback(parts.host or "")
        self._key = key
        self._has_password = bool(parts.user)
        connector: aiohttp.BaseConnector
        if socket:
            connector = aiohttp.UnixConnector(socket, limit=0, keepalive_timeout=_KEEP_ALIVE_S)
        else:
            connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_S)
        self._session = aiohttp.ClientSession(
            connector=connector,
            timeout=aiohttp.ClientTimeout(connect=_CONNECT_S, sock_read=silence_s),
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=not self.is_on_this_machine,  # a proxy is no way to this machine
        )

    async def close(self) -> None:
        await self._session.close()

    @contextlib.contextmanager
    def failures_named(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            late = BackendError(f"The backend {self.name} did not answer in time; see TANDEM_BACKEND_TIMEOUT_S.")
            late.status = 504
            raise late from error
        except aiohttp.ClientError as error:
            message = f"The backend {self.name} failed ({first_line(error)}); check that it is running."
            raise BackendError(message) from error

    async def send(self, url: str, body: Json | None, callers_key: str | None = None) -> aiohttp.ClientResponse:
        """A GET, without a body. The caller's key is used only if the backend has none of its own."""
        headers = {"content-type": "application/json"}
        if (key := self._key or callers_key) and not self._has_password:
            headers["authorization"] = f"Bearer {key}"
        method, data = ("GET", None) if body is None else ("POST", to_json(body))
        request = partial(self._session.request, method, url, data=data, headers=headers, allow_redirects=False)
        # llama.cpp closes a connection after a stream, unannounced, and the next request may already be on it.
        with contextlib.suppress(
            aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, aiohttp.ClientConnectionResetError
        ):
            return await request()
        return await request()

    async def ask(self, url: str, body: Json | None = None, within_s: float = ASKING_S) -> tuple[int, Json]:
        """The status, and the reply if that is a JSON object. Raises BackendError only if there is none at all."""
        try:
            async with asyncio.timeout(within_s), await self.send(url, body) as response:
                content = await self.content(response)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise BackendError(first_line(error)) from None
        reply: Any = None
        with contextlib.suppress(ValueError, RecursionError):
            is_short = len(content) <= _PARSED_IN_PLACE_BYTES
            reply = json.loads(content) if is_short else await asyncio.to_thread(json.loads, content)
        return response.status, reply if isinstance(reply, dict) else {}

    async def replies(self, url: str, body: Json, callers_key: str | None) -> AsyncGenerator[bytes, None]:
        """Each event of a stream, or the one reply of a request that asked for none."""
        with self.failures_named():
            async with await self.send(url, body, callers_key) as response:
                if response.status >= 300:
                    raise refusal(response, await self.content(response, MAX_EVENT_BYTES))
                if not body.get("stream"):
                    yield await self.content(response)
                    return
                async for payloads in self.events(response):
                    for payload in payloads:
                        yield payload

    async def content(self, response: aiohttp.ClientResponse, max_bytes: int = MAX_REPLY_BYTES) -> bytes:
        return b"".join([piece async for piece in self._pieces(response, max_bytes)])

    async def _pieces(self, response: aiohttp.ClientResponse, max_bytes: int) -> AsyncIterator[bytes]:
        received = 0
        async for piece in response.content.iter_any():
            received += len(piece)
            if received > max_bytes:
                raise BackendError(f"The backend {self.name} sent more than {max_bytes // 2**20} MiB in one reply.")
            yield piece

    async def events(self, response: aiohttp.ClientResponse) -> AsyncIterator[list[bytes]]:
        """The payloads of whatever has arrived: of server-sent events, or of JSON lines."""
        rest = bytearray()
        async for piece in self._pieces(response, MAX_REPLY_BYTES):
            *lines, tail = piece.split(b"\n")
            if lines:
                lines[0] = bytes(rest) + lines[0]
                rest.clear()
            rest += tail
            if len(rest) > MAX_EVENT_BYTES:
                raise BackendError(f"The backend {self.name} sent an event of over {MAX_EVENT_BYTES // 2**20} MiB.")
            yield _payloads(lines)
        yield _payloads([bytes(rest)])


def _payloads(lines: list[bytes]) -> list[bytes]:
    kept = (line for line in lines if line.startswith((b"data:", b"error:", b"{")))
    return [line if line.startswith(b"{") else line.partition(b":")[2].strip() for line in kept]

"""Reads a request's JSON body within limits, and ends a handler whose client has gone."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive

from tandem.actors.errors import BusyError, TooLargeError
from tandem.api.documents.plain import refuse_bad_json
from tandem.api.web.errors import bad_input
from tandem.api.wire.formats import OLLAMAS_ROUTES
from tandem.api.wire.json_text import read_json

Result = TypeVar("Result")

MAX_BODY_BYTES = 32 * 2**20
MAX_BYTES_ARRIVING = 256 * 2**20  # over all requests
# Parsing holds the loop. Commas and opening brackets bound a body's values, and are counted as its pieces arrive.
MAX_BODY_VALUES = 250_000

_DOCUMENTS = "/v1/conductor/documents"
_BODY_TIMEOUT_S = 60
_arriving_bytes = 0


class _ReadRequest(Request):
    content = b""
    value: Any = None

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> Any:
        return self.value


async def _content(request: Request) -> bytes:
    global _arriving_bytes
    too_large = TooLargeError(f"A request's body may have {MAX_BODY_BYTES // 2**20} MiB; send less.")
    content = bytearray()
    value_count = 0
    is_the_owners = request.scope["path"].startswith(_DOCUMENTS)
    if int(request.headers.get("content-length") or 0) > MAX_BODY_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(_BODY_TIMEOUT_S):
            async for piece in request.stream():
                content += piece
                _arriving_bytes += len(piece)
                if len(content) > MAX_BODY_BYTES:
                    raise too_large
                value_count += piece.count(b",") + piece.count(b"[") + piece.count(b"{")
                if value_count > MAX_BODY_VALUES and not is_the_owners:
                    raise TooLargeError(f"A request's body may have {MAX_BODY_VALUES} commas and brackets; send less.")
                if _arriving_bytes > MAX_BYTES_ARRIVING:
                    raise BusyError("Too many large requests are arriving at once. Try again shortly.")
    except TimeoutError:
        message = f"The body did not arrive within {_BODY_TIMEOUT_S} s."
        raise bad_input(request.url.path, message) from None
    finally:
        _arriving_bytes -= len(content)
    return bytes(content)


def _json_value(request: Request, content: bytes) -> Any:
    path = request.scope["path"]
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type.strip().lower() != "application/json":
        message = "Send the body as JSON, with the header Content-Type: application/json."
        raise bad_input(path, message)
    try:
        value = read_json(content)
        if path.startswith(_DOCUMENTS):
            refuse_bad_json(content)
        return value
    except ValueError as error:
        raise bad_input(path, f"The body is not valid JSON: {error}.") from None


class JsonRoute(APIRoute):
    """A page can send a form or plain text anywhere without asking, so only JSON is taken."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            if request.scope["path"].startswith(OLLAMAS_ROUTES):
                # Its manual's examples send no type. A page's request names its origin, which has been checked.
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            read = _ReadRequest(request.scope, request.receive)
            if request.method in ("POST", "PUT", "DELETE") and (content := await _content(request)):
                read.content = content
                read.value = _json_value(read, content)
            return await handle(read)

        return handle_json


async def while_connected(receive: Receive, work: Awaitable[Result]) -> Result:
    """Call it once the body has been read."""

    async def disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    working = asyncio.ensure_future(work)
    watching = asyncio.create_task(disconnect())
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        watching.cancel()
        working.cancel()

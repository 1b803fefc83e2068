"""Sends a turn's events to its client, and stops the turn the moment that the client goes."""

import asyncio
import logging
import time
from contextlib import aclosing
from urllib.parse import quote

from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tandem.actors.errors import FailedError, TandemError
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events
from tandem.api.web.bodies import while_connected
from tandem.api.wire.format import ReplyWriter

log = logging.getLogger(__name__)

KEEP_ALIVE_S = 3.0
UNREAD_S = 30.0  # a client that takes nothing for this long is dropped

_MAX_HEADER_CHARS = 4_000
_PATIENCE_S = 10.0  # until a request is accepted it may still be refused, and deserves a real status
_STREAM_HEADERS = {
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
}


def _plan_headers(turn: Turn) -> dict[str, str]:
    if turn.plan is None:
        return {}
    headers = {
        "x-tandem-profile": quote(turn.plan.profile),
        "x-tandem-class": quote(turn.plan.turn_class),
        "x-tandem-packages": ",".join(map(quote, turn.plan.packages)),
        "x-tandem-guards": ",".join(quote(guard, safe=":") for guard in turn.guards),
        "x-tandem-session": turn.trace.session,
    }
    if turn.notices:
        headers["x-tandem-notice"] = quote(turn.notices[-1], safe=" []`'.,:/")[:_MAX_HEADER_CHARS]
    return headers


class TurnResponse(Response):
    def __init__(self, turn: Turn, events: Events, reply: ReplyWriter, *, stream: bool) -> None:
        super().__init__()
        self._turn = turn
        self._events = events
        self._reply = reply
        self._stream = stream
        self._started = False
        self._sent_at = time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        send_answer = self._send_stream if self._stream else self._send_whole
        await while_connected(receive, send_answer(send))

    async def _send_whole(self, send: Send) -> None:
        async with aclosing(self._events):
            events = [event async for batch in self._events for event in batch]
        body = to_json(self._reply.whole(events), inf_nan_mode="null")
        headers = {"content-type": "application/json", "content-length": str(len(body))}
        await self._start(send, headers)
        await send({"type": "http.response.body", "body": body})

    async def _send_stream(self, send: Send) -> None:
        keeping_alive = asyncio.create_task(self._keep_alive(send))
        failure = None
        try:
            async with aclosing(self._events):
                async for batch in self._events:
                    await self._send_piece(send, self._reply.chunks(batch))
        except ClientDisconnect:
            raise
        except Exception as error:
            if not self._started and not self._reply.streams(error):
                raise
            if not isinstance(error, TandemError):
                log.error("A stream failed", exc_info=error)
                error = FailedError("The server failed in the middle of this answer; its log has the cause.")
            failure = error
        finally:
            keeping_alive.cancel()
        await self._send_piece(send, self._reply.end(failure), last=True)

    async def _keep_alive(self, send: Send) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_S / 3)
            max_silence_s = KEEP_ALIVE_S if self._started else _PATIENCE_S
            if time.monotonic() - self._sent_at >= max_silence_s:
                await self._send_piece(send, self._reply.keep_alive())

    async def _send_piece(self, send: Send, body: bytes, *, last: bool = False) -> None:
        self._sent_at = time.monotonic()
        if not self._started:
            await self._start(send, {"content-type": self._reply.media_type} | _STREAM_HEADERS)
        if not body:
            return
        try:
            async with asyncio.timeout(UNREAD_S):
                await send({"type": "http.response.body", "body": body, "more_body": not last})
        except TimeoutError:
            raise ClientDisconnect from None

    async def _start(self, send: Send, headers: dict[str, str]) -> None:
        self._started = True
        headers = headers | _plan_headers(self._turn)
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})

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
from tandem.api.reasoners.reasoner import Events
from tandem.api.turns import Traffic, Turn
from tandem.api.web.bodies import while_connected
from tandem.api.web.errors import error_body
from tandem.api.wire.openai_chat.client_reply import Reply, server_sent

log = logging.getLogger(__name__)

KEEP_ALIVE_S = 3.0
UNREAD_S = 30.0  # a client that takes nothing for this long is dropped

_PATIENCE_S = 10.0  # until a request is accepted it may still be refused, and deserves a real status
_DONE = b"data: [DONE]\n\n"


class ChatResponse(Response):
    def __init__(self, turn: Turn, events: Events, reply: Reply, traffic: Traffic, *, stream: bool) -> None:
        super().__init__()
        self._turn, self._events, self._reply, self._traffic, self._stream = turn, events, reply, traffic, stream
        self._started = False
        self._sent_at = time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await while_connected(receive, self._send_stream(send) if self._stream else self._send_whole(send))

    async def _send_whole(self, send: Send) -> None:
        with self._traffic.counted(self._turn):
            async with aclosing(self._events):
                events = [event async for batch in self._events for event in batch]
        body = to_json(self._reply.whole(events), inf_nan_mode="null")
        await self._start(send, {"content-type": "application/json", "content-length": str(len(body))})
        await send({"type": "http.response.body", "body": body})

    async def _send_stream(self, send: Send) -> None:
        keeping_alive = asyncio.create_task(self._keep_alive(send))
        ending = _DONE
        try:
            with self._traffic.counted(self._turn):
                async with aclosing(self._events):
                    async for batch in self._events:
                        await self._send_piece(send, self._reply.chunks(batch))
        except ClientDisconnect:
            raise
        except Exception as error:
            if not self._started:
                raise
            if not isinstance(error, TandemError):
                log.error("A stream failed", exc_info=error)
                error = FailedError("The server failed in the middle of this answer; its log has the cause.")
            ending = server_sent(error_body(error)) + _DONE
        finally:
            keeping_alive.cancel()
        await self._send_piece(send, ending, last=True)

    async def _keep_alive(self, send: Send) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_S / 3)
            if time.monotonic() - self._sent_at >= (KEEP_ALIVE_S if self._started else _PATIENCE_S):
                await self._send_piece(send, b": keep-alive\n\n")

    async def _send_piece(self, send: Send, body: bytes, *, last: bool = False) -> None:
        self._sent_at = time.monotonic()
        if not self._started:
            await self._start(
                send, {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}
            )
        try:
            async with asyncio.timeout(UNREAD_S):
                if body:
                    await send({"type": "http.response.body", "body": body, "more_body": not last})
        except TimeoutError:
            raise ClientDisconnect from None

    async def _start(self, send: Send, headers: dict[str, str]) -> None:
        self._started = True
        if plan := self._turn.plan:
            named = {"profile": [plan.profile], "class": [plan.turn_class], "packages": plan.packages}
            headers |= {f"x-tandem-{key}": ",".join(map(quote, names)) for key, names in named.items()}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})

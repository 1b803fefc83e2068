"""The narrator: a status line, sent as reasoning, when a streamed turn has shown nothing for a while."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass

from tandem.actors.chat.events import Delta
from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.documents.live import LiveDocuments
from tandem.api.reasoners.reasoner import Events
from tandem.api.wire.status_lines import STATUS_MARK


@dataclass(frozen=True, slots=True)
class Narrate:
    documents: LiveDocuments

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        roles = self.documents.current.roles
        if request.stream and roles.mode("narrator") == "on" and turn.caller.mode != "raw":
            return narrated(rest(turn, request), roles.narrate_every_s)
        return rest(turn, request)


async def narrated(events: Events, every_s: float) -> Events:
    started_at = time.monotonic()
    status = "Waiting for the model"
    async with aclosing(events):
        while True:
            coming = asyncio.ensure_future(anext(events, None))
            try:
                await asyncio.wait([coming], timeout=every_s)
                while not coming.done():
                    elapsed_s = time.monotonic() - started_at
                    yield [Delta(reasoning=f"{STATUS_MARK} {status} ({elapsed_s:.0f} s)\n")]
                    await asyncio.wait([coming], timeout=every_s)
            finally:
                coming.cancel()
                await asyncio.wait([coming])
            batch = coming.result()
            if batch is None:
                return
            if any(isinstance(event, Delta) for event in batch):
                status = "Preparing the next step"
            else:
                status = "Reading the conversation"
            yield batch

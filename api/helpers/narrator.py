"""The narrator: a status line when a streamed turn has shown nothing for a while.

The lines go out as reasoning, with a mark by which they are taken out again if a client sends them back.
"""

import asyncio
import time
from contextlib import aclosing

from tandem.actors.chat import Delta
from tandem.api.reasoners.reasoner import Events
from tandem.api.wire.status_lines import STATUS_MARK


async def narrated(events: Events, every_s: float) -> Events:
    started_at, doing = time.monotonic(), "Waiting for the model"
    async with aclosing(events):
        while True:
            coming = asyncio.ensure_future(anext(events, None))
            try:
                while not (await asyncio.wait([coming], timeout=every_s))[0]:
                    yield [Delta(reasoning=f"{STATUS_MARK} {doing} ({time.monotonic() - started_at:.0f} s)\n")]
            finally:
                coming.cancel()
                await asyncio.wait([coming])
            if (batch := coming.result()) is None:
                return
            doing = (
                "Preparing the next step" if any(isinstance(e, Delta) for e in batch) else "Reading the conversation"
            )
            yield batch

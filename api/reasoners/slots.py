"""The slots of Tandem's own `llama-server`, each of which holds one caller's prompt at a time.

Left to itself it serves any prompt from the cache that is most like it, and its speed would tell one caller what
another has sent.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import takewhile

from tandem.actors.chat.request import ChatRequest


@dataclass(eq=False, slots=True)
class Slot:
    number: int
    caller: str | None = None  # None: nobody knows what it holds
    held: tuple[tuple[int, int], ...] = ()  # each message's hash and length


def _messages_of(request: ChatRequest) -> tuple[tuple[int, int], ...]:
    return tuple((hash(message.hashed_text), len(message.text) + 1) for message in request.messages)


class Slots:
    def __init__(self, count: int) -> None:
        self._idle = [Slot(number) for number in range(count)]  # the one that has been so for longest is first
        self._free = asyncio.Semaphore(count)

    @contextlib.asynccontextmanager
    async def taken(self, request: ChatRequest) -> AsyncIterator[Slot]:
        """One of another caller's must be emptied, and given its new `caller`, before it is used."""
        async with self._free:
            messages = _messages_of(request)
            slot = self._warmest(request.caller, messages) or self._idle[0]
            self._idle.remove(slot)
            slot.held = messages
            try:
                yield slot
            finally:
                self._idle.append(slot)

    def _warmest(self, caller: str, messages: tuple[tuple[int, int], ...]) -> Slot | None:
        """The caller's own that holds this chat so far, or else most of it."""

        def shared_chars(slot: Slot) -> int:
            alike = takewhile(lambda pair: pair[0] == pair[1], zip(slot.held, messages, strict=False))
            return sum(chars for (_, chars), _ in alike)

        best = max((slot for slot in self._idle if slot.caller == caller), key=shared_chars, default=None)
        least = min(sum(chars for _, chars in some) for some in (messages, best.held if best else ()))
        return best if best and 2 * shared_chars(best) >= least else None

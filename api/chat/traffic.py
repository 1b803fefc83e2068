"""Tells the helper roles when chats come and go."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from contextlib import aclosing

from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events

_LULL_S = 0.25


class Traffic:
    def __init__(self) -> None:
        self.in_flight = 0
        self._ended_at = 0.0
        self.on_arrival: list[Callable[[], object]] = []
        self.on_answered: list[Callable[[Turn], object]] = []

    async def lull(self) -> None:
        """An agent's next turn often follows at once, and should not meet a helper's slice."""
        while not self._is_quiet():  # noqa: ASYNC110 - nothing waits on this
            await asyncio.sleep(_LULL_S / 2)

    def _is_quiet(self) -> bool:
        return not self.in_flight and time.monotonic() - self._ended_at >= _LULL_S

    def announce(self) -> None:
        """A chat or a question has arrived."""
        for listener in self.on_arrival:
            listener()

    async def count(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        """The stage."""
        with self.counted(turn):
            async with aclosing(rest(turn, request)) as batches:
                async for batch in batches:
                    yield batch

    @contextlib.contextmanager
    def counted(self, turn: Turn) -> Iterator[None]:
        self.in_flight += 1
        self.announce()
        try:
            yield
        finally:
            self.in_flight -= 1
            self._ended_at = time.monotonic()
        if turn.finished and turn.plan and turn.plan.session:
            for observer in self.on_answered:
                observer(turn)

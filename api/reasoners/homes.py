"""Which of several servers of one model a chat goes to."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence

from cachetools import LRUCache

from tandem.actors.chat.request import ChatRequest
from tandem.api.journal import digest

_MAX_CHATS = 4096


class Homes:
    """A chat stays where its cache is. A new one goes to the least work, then the fewest chats."""

    def __init__(self) -> None:
        self._homes: LRUCache[tuple[str, str], str] = LRUCache(_MAX_CHATS)
        self._load: Counter[str] = Counter()

    def of(self, model: str, request: ChatRequest, ready: Sequence[str]) -> str:
        openings = (message.hashed_text for message in request.messages if message.role == "user")
        chat = model, digest(next(openings, ""))
        home = self._homes.get(chat)
        if home is None or home not in ready:
            settled = Counter(self._homes.values())
            home = min(ready, key=lambda name: (self._load[name], settled[name]))
        self._homes[chat] = home
        return home

    @contextlib.contextmanager
    def working(self, name: str) -> Iterator[None]:
        self._load[name] += 1
        try:
            yield
        finally:
            self._load[name] -= 1

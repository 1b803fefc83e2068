"""Finds and saves sessions. Without the store a chat goes on, and its notes start again."""

import contextlib
from collections.abc import Sequence

from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import FindSession, SaveSession, Session
from tandem.api.peers import Peers
from tandem.api.recent import Recent


class Sessions:
    """Only this actor saves them, so its latest saves spare a tool turn the trip to the store."""

    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._saved: Recent[tuple[str, str], Session] = Recent(512)

    async def find(self, chain: Sequence[str], fingerprint: str, last_spoken: int) -> tuple[int, Session] | None:
        """`last_spoken` is the place of the user's latest message, where one is always saved."""
        for place in reversed(range(max(last_spoken, 0), len(chain))):
            if session := self._saved.get((chain[place], fingerprint)):
                return place, session
        with contextlib.suppress(RetryLaterError):
            return await self._peers.ask("store", FindSession(tuple(chain), fingerprint))
        return None

    async def save(self, key: str, fingerprint: str, session: Session) -> Session:
        """Gives back the first that was saved under this key."""
        with contextlib.suppress(RetryLaterError):
            session = await self._peers.ask("store", SaveSession(key, fingerprint, session))
            self._saved[key, fingerprint] = session
        return session

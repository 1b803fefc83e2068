"""Finds and saves sessions. Without the store a chat goes on, and its notes start again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from tandem.actors.chat.request import ChatMessage
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import OPENING, FindSession, SaveSession, Session
from tandem.api.conductor.grants import new_grant
from tandem.api.conductor.history import link
from tandem.api.peers import Peers

Fallbacks = dict[str, str]  # by each part that a turn had to do without, why


def _new_id() -> str:
    return secrets.token_hex(6)


def new_session(account: str) -> Session:
    return Session(_new_id(), grant=new_grant(account))


@dataclass(frozen=True, slots=True)
class Opening:
    """Many chats open with the same words. What tells one from the others is the answer that it got."""

    key: str
    fingerprint: str
    session: Session


class Sessions:
    """Only this actor saves them, so its latest saves spare a tool turn the trip to the store."""

    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._saved: LRUCache[tuple[str, str], Session] = LRUCache(512)
        self._tips: LRUCache[str, str] = LRUCache(4096)  # by a session's id, the key of its latest words

    async def find(
        self, chain: Sequence[str], fingerprint: str, last_spoken: int, fallbacks: Fallbacks | None = None
    ) -> tuple[int, Session] | None:
        """`last_spoken` is the place of the user's latest message, where one is always saved."""
        for place in reversed(range(max(last_spoken, 0), len(chain))):
            if session := self._saved.get((chain[place], fingerprint)):
                return place, session
        try:
            return await self._peers.ask("store", FindSession(tuple(chain), fingerprint))
        except RetryLaterError as error:
            _note_absence(fallbacks, error)
            return None

    async def save(self, key: str, fingerprint: str, session: Session, fallbacks: Fallbacks | None = None) -> Session:
        """Gives back the first that was saved under this key."""
        return await self._store(SaveSession(key, fingerprint, session), fallbacks)

    async def open(self, opening: Opening, fallbacks: Fallbacks) -> None:
        """For a client that does not send the answer back as it got it."""
        await self._store(SaveSession(opening.key, opening.fingerprint + OPENING, opening.session, True), fallbacks)

    async def bind(self, opening: Opening, answer: ChatMessage) -> None:
        if key := link(opening.key, answer):
            await self._store(SaveSession(key, opening.fingerprint, opening.session, replaces=True), None)

    def branch(self, session: Session, chain: Sequence[str]) -> Session:
        """Of two chats that go on differently from one history, the second gets an id of its own."""
        tip = self._tips.get(session.id)
        if tip is not None and tip not in chain:
            session = replace(session, id=_new_id())
        self._tips[session.id] = chain[-1]
        return session

    async def _store(self, save: SaveSession, fallbacks: Fallbacks | None) -> Session:
        try:
            session = await self._peers.ask("store", save)
        except RetryLaterError as error:
            _note_absence(fallbacks, error)
            return save.session
        self._saved[save.key, save.fingerprint] = session
        return session


def _note_absence(fallbacks: Fallbacks | None, error: RetryLaterError) -> None:
    if fallbacks is not None:
        fallbacks["store"] = error.message

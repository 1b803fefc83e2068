"""A session's id for the chats that the conductor keeps no session for, since they get no notes."""

import secrets

from cachetools import LRUCache

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.conductor.history import link

_MAX_SESSIONS = 4096


class SessionNames:
    """Many chats open with the same words, so a chat is known by its opening together with its first answer."""

    def __init__(self) -> None:
        self._ids: LRUCache[str, str] = LRUCache(2 * _MAX_SESSIONS)

    def of(self, request: ChatRequest, caller: str) -> str:
        opening, answered = _keys(request.messages, caller)
        if answered is None:
            return secrets.token_hex(6)
        # A client may send the answer back altered, and a restart forgets all.
        self._ids[answered] = self._ids.get(answered) or self._ids.get(opening) or answered[:12]
        return self._ids[answered]

    def bind(self, request: ChatRequest, caller: str, answer: ChatMessage, session: str) -> None:
        for key in filter(None, _keys((*request.messages, answer), caller)):
            self._ids[key] = session


def _keys(messages: tuple[ChatMessage, ...], caller: str) -> tuple[str, str | None]:
    """Of the history before the first answer, and with it."""
    key = caller
    for message in messages:
        if message.role == "assistant":
            return key, link(key, message) or key
        key = link(key, message) or key
    return key, None

"""Keeps the beginning of a chat's prompt the same while the chat goes on.

Some templates print today's date there, and SmolLM3's also says whether the model thinks. A change in either would
have the whole history read again.
"""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from cachetools import LRUCache

from tandem.actors.chat import ChatMessage, ChatRequest

_MAX_CHATS = 4096
_RETRY = timedelta(hours=1)  # a first message that comes again within this is the same chat
_MAX_AGE = timedelta(days=1)  # or prompts that all open with the same examples would keep one date for ever


@dataclass(frozen=True, slots=True)
class ChatHead:
    date: datetime
    thinking: bool | None


class ChatHeads:
    def __init__(self) -> None:
        self._heads: LRUCache[bytes, ChatHead] = LRUCache(_MAX_CHATS)
        self._lock = threading.Lock()  # prompts are rendered on several threads

    def of(self, request: ChatRequest) -> ChatHead:
        """Only a chat's first request sets whether it thinks, or a client that asks for thinking."""
        opening = _opening(request.messages)
        key = _digest(opening)
        goes_on = any(message.role == "assistant" for message in request.messages[len(opening) :])
        lifetime = _MAX_AGE if goes_on else _RETRY
        asks_for_thinking = request.thinking and not request.thinking_is_advice
        now = datetime.now()
        with self._lock:
            head = self._heads.get(key)
            if head is None or now - head.date > lifetime:
                head = ChatHead(now, request.thinking)
            elif asks_for_thinking or not goes_on:
                head = replace(head, thinking=request.thinking)
            self._heads[key] = head
        return head


def _opening(messages: Sequence[ChatMessage]) -> Sequence[ChatMessage]:
    """Up to the user's first words: a greeting before them is the same in every chat."""
    for place, message in enumerate(messages):
        if message.role == "user":
            return messages[: place + 1]
    return messages[:1]


def _digest(messages: Sequence[ChatMessage]) -> bytes:
    digest = hashlib.sha256()
    for message in messages:
        digest.update(message.hashed_text.encode(errors="replace") + b"\0")
    return digest.digest()

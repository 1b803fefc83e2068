"""Keeps the beginning of a chat's prompt the same while the chat goes on.

Some templates print today's date there, and SmolLM3's also says whether the model thinks. A change in either would
have the whole history read again.
"""

import hashlib
import time
from dataclasses import dataclass, replace
from datetime import datetime

from tandem.actors.chat import ChatRequest

_MAX_CHATS = 4096
_RETRY_S = 3600  # a first message that comes again within this is the same chat


@dataclass(frozen=True, slots=True)
class ChatHead:
    date: datetime
    thinking: bool | None
    begun_at: float


class ChatHeads:
    def __init__(self) -> None:
        self._heads: dict[bytes, ChatHead] = {}  # least recently used first

    def of(self, request: ChatRequest) -> ChatHead:
        key = _opening_digest(request)
        now = time.monotonic()
        head = self._heads.pop(key, None)
        goes_on = any(message.role == "assistant" for message in request.messages)
        if head is None or (not goes_on and now - head.begun_at > _RETRY_S):
            head = ChatHead(datetime.now(), request.thinking, now)
        elif not goes_on:
            head = replace(head, thinking=request.thinking)
        self._heads[key] = head
        for oldest in list(self._heads)[:-_MAX_CHATS]:
            self._heads.pop(oldest, None)  # prompts are rendered on several threads
        return head


def _opening_digest(request: ChatRequest) -> bytes:
    digest = hashlib.sha256()
    for message in request.messages:
        digest.update(message.hashed_text.encode(errors="replace"))
        if message.role != "system":
            break
    return digest.digest()

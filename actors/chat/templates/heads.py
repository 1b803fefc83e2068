"""Keeps the beginning of a chat's prompt the same while the chat goes on.

Some templates print today's date there, and SmolLM3's also says whether the model thinks. A change in either would
have the whole history read again. A long prompt that is on disk keeps its date even for a new chat on a later day; the
model is then told today's after the user's first message.
"""

import hashlib
import json
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain
from typing import Protocol

from cachetools import LRUCache

from tandem.actors.chat.request import ChatMessage, ChatRequest

_MAX_CHATS = 4096
_RETRY = timedelta(hours=1)  # a first message that comes again within this is the same chat
_MAX_AGE = timedelta(days=1)  # or prompts that all open with the same examples would keep one date for ever
_LONG_CHARS = 2000  # a beginning is known again by this many


@dataclass(frozen=True, slots=True)
class ChatHead:
    date: datetime  # for the template to print
    thinking: bool | None
    begun: datetime


class Disk(Protocol):
    """Where heads outlive the server."""

    retention_s: float

    def has(self, name: str) -> bool: ...

    def read(self, name: str) -> bytearray | None: ...

    def write(self, name: str, content: bytes) -> None: ...


class ChatHeads:
    def __init__(self, disk: Disk | None = None) -> None:
        self._heads: LRUCache[str, ChatHead] = LRUCache(_MAX_CHATS)
        self._lock = threading.Lock()  # prompts are rendered on several threads
        self._disk = disk
        self._max_age = timedelta(seconds=disk.retention_s) if disk else _MAX_AGE

    def of(self, request: ChatRequest) -> ChatHead:
        """Only a chat's first request sets whether it thinks, or a client that asks for thinking."""
        opening = _opening(request.messages)
        key = _digest([request.caller, *(message.hashed_text for message in opening)])
        goes_on = any(message.role == "assistant" for message in request.messages[len(opening) :])
        asks_for_thinking = request.thinking and not request.thinking_is_advice
        now = datetime.now()
        with self._lock:
            head = known = self._recall(key)
            if head is None or now - head.begun > (self._max_age if goes_on else _RETRY):
                head = ChatHead(self._date_for(request, now), request.thinking, now)
            elif asks_for_thinking or not goes_on:
                head = replace(head, thinking=request.thinking)
            self._heads[key] = head
            if self._disk and _long_beginning(request) and (head != known or not self._disk.has(key)):
                self._disk.write(key, _encoded(head))
        return head

    def _date_for(self, request: ChatRequest, now: datetime) -> datetime:
        """That of the first chat which began with the same long text."""
        beginning = _long_beginning(request)
        if self._disk is None or not beginning:
            return now
        key = _digest(["beginning", beginning])
        first = self._recall(key)
        if first is None or not timedelta() <= now - first.date <= self._max_age:
            first = self._heads[key] = ChatHead(now, None, now)
            self._disk.write(key, _encoded(first))
        return first.date

    def _recall(self, key: str) -> ChatHead | None:
        if key in self._heads:
            return self._heads[key]
        if self._disk and (stored := self._disk.read(key)):
            date, thinking, begun = json.loads(stored)
            return ChatHead(datetime.fromisoformat(date), thinking, datetime.fromisoformat(begun))
        return None


def with_todays_date(request: ChatRequest, head: ChatHead) -> ChatRequest:
    """For a template that is about to print an earlier one."""
    if head.date.date() == head.begun.date():
        return request
    messages = list(request.messages)
    place = len(_opening(messages)) - 1
    text = f"{messages[place].text}\n\n(Today's date is {head.begun:%d %B %Y}.)"
    messages[place] = replace(messages[place], text=text)
    return replace(request, messages=tuple(messages))


def _encoded(head: ChatHead) -> bytes:
    return json.dumps([head.date.isoformat(), head.thinking, head.begun.isoformat()]).encode()


def _long_beginning(request: ChatRequest) -> str:
    """Nothing for a short chat."""
    text = ""
    for piece in chain(map(repr, request.tools), (message.text for message in request.messages)):
        text += piece[:_LONG_CHARS]
        if len(text) >= _LONG_CHARS:
            return text[:_LONG_CHARS]
    return ""


def _opening(messages: Sequence[ChatMessage]) -> Sequence[ChatMessage]:
    """Up to the user's first words: a greeting before them is the same in every chat."""
    for place, message in enumerate(messages):
        if message.role == "user":
            return messages[: place + 1]
    return messages[:1]


def _digest(texts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()

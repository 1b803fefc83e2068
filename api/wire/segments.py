"""A reply for the formats whose answer is a list: of thoughts, texts and calls, each closed before the next opens."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic_core import to_json

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, joined_calls
from tandem.actors.chat.request import Json, ToolCall
from tandem.api.wire.format import ReplyWriter
from tandem.api.wire.json_text import mend_surrogates

Kind = Literal["reasoning", "text", "call"]


@dataclass(slots=True)
class Segment:
    kind: Kind
    index: int
    call: ToolCall | None = None
    pieces: list[str] = field(default_factory=list)
    id: str = field(default_factory=lambda: secrets.token_hex(12))

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def _without_half_characters(arguments: str) -> str:
    return mend_surrogates(arguments.encode(errors="replace")).decode()


def named_events(events: Iterable[Json]) -> bytes:
    return b"".join(b"event: %b\ndata: %b\n\n" % (event["type"].encode(), to_json(event)) for event in events)


class SegmentedReply(ReplyWriter, ABC):
    """Words stream at once. Calls follow them whole, since a backend may interleave the pieces of several."""

    def __init__(self) -> None:
        self.segments: list[Segment] = []
        self.finished = Finished("stop", None)
        self.input_tokens = 0  # as far as is known before the end
        self._open: Segment | None = None
        self._call_pieces: list[Delta] = []
        self._has_begun = False

    @abstractmethod
    def answer(self) -> Json: ...

    @abstractmethod
    def beginning(self) -> list[Json]: ...

    @abstractmethod
    def opened(self, segment: Segment) -> list[Json]: ...

    @abstractmethod
    def added(self, segment: Segment, text: str) -> list[Json]: ...

    @abstractmethod
    def closed(self, segment: Segment) -> list[Json]: ...

    def encoded(self, events: Iterable[Json]) -> bytes:
        return named_events(events)

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        for event in events:
            list(self.take(event))
        return self.answer()

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        return self.send([written for event in events for written in self.take(event)])

    def send(self, events: Iterable[Json]) -> bytes:
        """Whatever is sent first, the stream's beginning goes before it."""
        beginning = [] if self._has_begun else self.beginning()
        self._has_begun = True
        return self.encoded([*beginning, *events])

    def take(self, event: ChatEvent) -> Iterator[Json]:
        if isinstance(event, Accepted):
            self.input_tokens = self.input_tokens or event.input_tokens
        elif isinstance(event, Delta):
            yield from self._add("reasoning", event.reasoning)
            yield from self._add("text", event.content or (event.extra or {}).get("refusal") or "")
            if event.tool_calls:
                self._call_pieces.append(event)
        elif isinstance(event, Finished):
            self.finished = event
            yield from self._close()
            for call in self._whole_calls():
                yield from self._add("call", call.arguments, call)
                yield from self._close()

    def _whole_calls(self) -> list[ToolCall]:
        """One that the limit cut is left out, or a client would run it."""
        calls = [
            ToolCall(call.id, call.name, _without_half_characters(call.arguments))
            for call in joined_calls(self._call_pieces)
        ]
        if self.finished.reason == "length":
            return [call for call in calls if call.arguments and call.has_whole_arguments]
        return [ToolCall(call.id, call.name, call.arguments or "{}") for call in calls]

    def _add(self, kind: Kind, text: str, call: ToolCall | None = None) -> Iterator[Json]:
        if not text:
            return
        if self._open is None or self._open.kind != kind:
            yield from self._close()
            self._open = Segment(kind, len(self.segments), call)
            self.segments.append(self._open)
            yield from self.opened(self._open)
        self._open.pieces.append(text)
        yield from self.added(self._open, text)

    def _close(self) -> Iterator[Json]:
        if self._open:
            yield from self.closed(self._open)
            self._open = None

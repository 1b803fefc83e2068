"""Puts right a reply whose thoughts stand in its content, or whose answer stands in its thoughts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tandem.actors.chat.dialects.base import THINK_TAGS
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.events import ChatEvent, Delta, Finished
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.unopened_thoughts import UnopenedThoughts


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


class Misplaced:
    def __init__(self, request: ChatRequest, opens_thoughts: dict[bool | None, bool]) -> None:
        """`opens_thoughts` is what the model's earlier replies have shown, and this one adds to it."""
        self._request = request
        self._opens_thoughts = opens_thoughts
        self._wants_json = request.response_schema is not None
        self._beginning = None if request.is_plain_text else ""  # of the content, while it may open thoughts
        self._parser: OutputParser | UnopenedThoughts | None = None
        self._has_own_reasoning = False  # the server parts it from the content itself
        self._thoughts: list[str] = []
        self._has_answer = False

    def put_right(self, events: Iterable[ChatEvent]) -> Iterator[ChatEvent]:
        for event in events:
            if isinstance(event, Finished):
                if (rest := self._rest(event)) != Delta():
                    yield rest
                yield event
            elif not isinstance(event, Delta):
                yield event
            elif (delta := self._noted(self._parted(event))) != Delta():
                yield delta

    def _parted(self, delta: Delta) -> Delta:
        content = delta.content
        self._has_own_reasoning |= bool(delta.reasoning)
        if self._beginning is not None:
            content = self._beginning = self._beginning + content
            if content.lstrip().startswith(THINK_TAGS.opening):
                self._parser = OutputParser()
            elif THINK_TAGS.opening.startswith(content.lstrip()) and not delta.tool_calls and len(content) < 64:
                return replace(delta, content="")
            elif not self._has_own_reasoning and not (self._wants_json and content.lstrip().startswith(tuple('{["'))):
                is_expected = self._opens_thoughts.get(self._request.thinking, False)
                self._parser = UnopenedThoughts(is_streamed=self._request.stream, is_expected=is_expected)
            self._beginning = None
        if self._parser is None:
            return delta if content == delta.content else replace(delta, content=content)
        parsed = self._parser.feed(content)
        return replace(delta, content=parsed.content, reasoning=delta.reasoning + parsed.reasoning)

    def _noted(self, delta: Delta) -> Delta:
        self._has_answer |= bool(delta.content.strip() or delta.tool_calls)
        if self._wants_json:
            self._thoughts.append(delta.reasoning)
        return delta

    def _held_back(self, *, is_cut: bool) -> Delta:
        if not isinstance(self._parser, UnopenedThoughts):
            return self._parser.feed("", last=True) if self._parser else Delta(self._beginning or "")
        if self._parser.are_closed or not is_cut:
            self._opens_thoughts[self._request.thinking] = self._parser.are_closed
        return self._parser.rest(is_cut=is_cut)

    def _rest(self, finished: Finished) -> Delta:
        rest = self._noted(self._held_back(is_cut=finished.reason == "length"))
        thoughts = "".join(self._thoughts).strip()
        if not self._has_answer and finished.reason == "stop" and _is_json(thoughts):
            return replace(rest, content=thoughts)
        return rest

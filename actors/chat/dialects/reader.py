"""Reads a text that arrives in pieces.

A parser is a generator, which yields whenever it needs more text. So one plain top-down parser serves a stream and a
whole text, and how the text is cut never changes the result.
"""

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from typing import TypeVar

import regex

from tandem.actors.chat.markers import partial_marker_length

Result = TypeVar("Result")
Parser = Generator[None, None, Result]
Write = Callable[[str], object]
Found = regex.Match[str]

END = "\ufdd1"  # a Unicode noncharacter, which `until` sees after a text that the model itself has ended

GAP = r"\s{0,64}+"  # between two tags, in a pattern for `until`
MAX_MATCH_CHARS = 512  # an open match is tried again with every piece, so it must not grow for ever

_NOT_SPACE = regex.compile(r"(?=\S)")


class MalformedError(ValueError):
    """What began as a call is none."""


def pattern(source: str) -> regex.Pattern[str]:
    """A pattern must say where it ends: one that matches the text so far is not given more."""
    return regex.compile(source, regex.DOTALL)


@lru_cache(maxsize=256)
def _any_of(markers: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile("|".join(map(regex.escape, markers)) or "(?!)")


class Reader:
    def __init__(self) -> None:
        self._text = ""
        self._position = 0
        self._mark: tuple[str, int] | None = None  # the text and the position as they were
        self._since_mark: list[str] = []
        self.ended = False
        self.cut = False  # it was the output limit that ended the text

    @property
    def exhausted(self) -> bool:
        return self.ended and self._position == len(self._text)

    def feed(self, piece: str) -> None:
        self._text = self._text[self._position :] + piece
        self._position = 0
        if self._mark is not None:
            self._since_mark.append(piece)

    def mark(self) -> None:
        self._mark = (self._text, self._position)
        self._since_mark = []

    def back_to_mark(self) -> int:
        """Gives the number of characters that will be read again."""
        assert self._mark is not None
        unread = len(self._text) - self._position
        text, self._position = self._mark
        self._text = text + "".join(self._since_mark)
        self._mark = None
        return len(self._text) - self._position - unread

    def peek(self, wanted: regex.Pattern[str]) -> Parser[Found | None]:
        while True:
            limit = self._position + MAX_MATCH_CHARS
            is_at_limit = len(self._text) >= limit
            found = wanted.match(self._text, self._position, limit, partial=is_at_limit or not self.ended)
            if found is None or not found.partial:
                return found
            if is_at_limit:
                return None
            yield

    def take(self, wanted: regex.Pattern[str]) -> Parser[Found | None]:
        found = yield from self.peek(wanted)
        if found:
            self._position = found.end()
        return found

    def expect(self, wanted: regex.Pattern[str]) -> Parser[Found]:
        found = yield from self.take(wanted)
        if found is None:
            raise MalformedError
        return found

    def expect_closing(self, wanted: regex.Pattern[str]) -> Parser[None]:
        """Models often end their turn without the closing tag. A call cut by the limit is never a call."""
        yield from self.skip_space()
        if self.cut or not self.exhausted:
            yield from self.expect(wanted)

    def skip_space(self) -> Parser[None]:
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            self._position = len(self._text)
            if self.ended:
                return
            yield
        self._position = found.end()

    def until(self, end: regex.Pattern[str], write: Write) -> Parser[None]:
        """Passes on the text before `end`, as soon as it cannot be a part of it. `end` has a greatest length."""
        while True:
            found = end.search(self._text, self._position, partial=True)
            if found and found.partial and self.ended:
                found = end.search(self._text if self.cut else self._text + END, found.start())
            self._pass_on(found.start() if found else len(self._text), write)
            if found and not found.partial:
                self._position = found.end()
                return
            if self.ended:
                raise MalformedError
            yield

    def until_marker(self, markers: Sequence[str], write: Write) -> Parser[str | None]:
        """Like `until`, for plain strings. None: the text has ended."""
        any_marker = _any_of(tuple(markers))
        while True:
            if first := any_marker.search(self._text, self._position):
                starts = {marker: self._text.find(marker, first.start(), first.end()) for marker in markers}
                found = [(start + len(marker), start, marker) for marker, start in starts.items() if start >= 0]
                end, start, marker = min(found)  # the one that a stream of single characters would meet
                self._pass_on(start, write)
                self._position = end
                return marker
            if self.ended:
                self._pass_on(len(self._text), write)
                return None
            held = partial_marker_length(self._text[self._position :], markers)
            self._pass_on(len(self._text) - held, write)
            yield

    def _pass_on(self, end: int, write: Write) -> None:
        if end > self._position:
            write(self._text[self._position : end])
            self._position = end

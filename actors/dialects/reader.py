"""Reads a text that arrives in pieces.

A parser is a generator, which yields whenever it needs more text. So one plain top-down parser serves a stream and a
whole text, and how the text is cut never changes the result.
"""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

import regex

from tandem.actors.markers import partial_marker_length

Result = TypeVar("Result")
Parser = Generator[None, None, Result]
Write = Callable[[str], object]
Found = regex.Match[str]

END = "\ufdd1"  # a Unicode noncharacter, which `until` sees after a text that the model itself has ended

_NOT_SPACE = regex.compile(r"(?=\S)")


class MalformedError(ValueError):
    """What began as a call is none."""


def pattern(source: str) -> regex.Pattern[str]:
    """A pattern must say where it ends: one that matches the text so far is not given more."""
    return regex.compile(source, regex.DOTALL)


class Reader:
    def __init__(self) -> None:
        self._text = ""
        self._position = 0
        self._since_mark: list[str] | None = None
        self.ended = False
        self.cut = False  # it was the output limit that ended the text

    @property
    def exhausted(self) -> bool:
        return self.ended and self._position == len(self._text)

    def feed(self, piece: str) -> None:
        self._text = self._text[self._position :] + piece
        self._position = 0
        if self._since_mark is not None:
            self._since_mark.append(piece)

    def mark(self) -> None:
        self._since_mark = [self._text[self._position :]]

    def back_to_mark(self) -> None:
        self._text = "".join(self._since_mark or [])
        self._position = 0

    def peek(self, wanted: regex.Pattern[str]) -> Parser[Found | None]:
        while True:
            found = wanted.match(self._text, self._position, partial=not self.ended)
            if found is None or not found.partial:
                return found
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

    def until(self, end: regex.Pattern[str], write: Write) -> Parser[Found]:
        """Passes on the text before `end`, as soon as it cannot be a part of it."""
        while True:
            text = self._text + END if self.ended and not self.cut else self._text
            found = end.search(text, self._position, partial=not self.ended)
            self._pass_on(found.start() if found else len(self._text), write)
            if found and not found.partial:
                self._position = found.end()
                return found
            if self.ended:
                raise MalformedError
            yield

    def until_marker(self, markers: Sequence[str], write: Write) -> Parser[str | None]:
        """Like `until`, for plain strings. None: the text has ended."""
        while True:
            starts = {marker: self._text.find(marker, self._position) for marker in markers}
            found = [(start + len(marker), start, marker) for marker, start in starts.items() if start >= 0]
            if found:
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

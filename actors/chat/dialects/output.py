"""Splits a model's text, as it streams, into reasoning, content and tool calls, and ends it at a stop string."""

from collections.abc import Sequence

import regex

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.dialects.calls import CallSink, EnoughCallsError
from tandem.actors.chat.dialects.reader import MAX_MATCH_CHARS, MalformedError, Parser, Reader, pattern
from tandem.actors.chat.dialects.shown import Shown
from tandem.actors.chat.events import Delta
from tandem.actors.chat.request import Tool

_MAX_LONG_FAILURES = 4


class _Channel:
    """Text on its way out. Blanks at its end are held, since those before a marker belong to the markup."""

    def __init__(self, blanks: str) -> None:
        self._blanks = blanks
        self._held: list[str] = []
        self._ready: list[str] = []

    def write(self, text: str) -> None:
        words = text.rstrip(self._blanks)
        if words:
            self._ready += [*self._held, words]
            self._held = []
        self._held.append(text[len(words) :])

    def release_blanks(self) -> None:
        self._ready += self._held
        self._held = []

    def drop_blanks(self) -> None:
        self._held = []

    def take(self) -> str:
        text = "".join(self._ready)
        self._ready = []
        return text


class OutputParser:
    """How the text is cut into pieces never changes the result."""

    def __init__(
        self,
        dialect: Dialect | None = None,
        *,
        tools: Sequence[Tool] = (),
        stop: Sequence[str] = (),
        reasoning: bool = False,
        one_call: bool = False,
        stream_calls: bool = False,
        has_markup: bool = True,
    ) -> None:
        """`reasoning` says that the prompt has opened it. Without `stream_calls`, a call comes whole or as text."""
        self._dialect = dialect or BuiltIn()
        self._openings = self._dialect.openings if tools else ()
        self._stop = stop
        self._one_call = one_call
        self._has_markup = has_markup
        self._reader = Reader()
        self._reasoning = _Channel(blanks="\n")
        self._content = _Channel(blanks=" \t\r\n" if tools else "")
        self._shown = Shown(self._content.write)
        self._calls = CallSink(tools, stream=stream_calls, one_call=one_call)
        self._parser = self._read()
        self._in_reasoning = reasoning
        self._long_failures = 0
        self.stopped = False
        self.stop_sequence: str | None = None

    @property
    def in_reasoning(self) -> bool:
        return self._in_reasoning

    @property
    def call_count(self) -> int:
        return self._calls.count

    def feed(self, text: str, *, last: bool = False, cut: bool = False) -> Delta:
        """`last` lets go of what is held back; `cut` says that the output limit ended the text."""
        self._reader.feed(text)
        self._reader.ended = last
        self._reader.cut = cut
        next(self._parser, None)
        return Delta(self._content.take(), self._reasoning.take(), self._calls.take())

    def _read(self) -> Parser[None]:
        has_reasoned = self._has_markup and (yield from self._read_reasoning())
        if self._openings and (yield from self._reader.peek(pattern(self._dialect.bare_call))):
            yield from self._read_block("")
        markers = list(self._stop)
        stray_ending = self._dialect.reasoning.closing
        if self._has_markup:
            markers += (*self._dialect.ignored, stray_ending)
        if has_reasoned:
            markers += self._dialect.after_reasoning
        while not self.stopped:
            marker = yield from self._reader.until_marker([*markers, *self._openings], self._shown.write)
            if marker is None or marker in self._stop:
                self._content.release_blanks()
                self.stopped = marker is not None
                self.stop_sequence = marker
                return
            if marker == stray_ending:
                self._pass_stray_ending(marker)
            elif marker in self._openings and self._shown.is_quoting:
                self._shown.write(marker)
            elif marker in self._openings:
                yield from self._read_block(marker)

    def _pass_stray_ending(self, marker: str) -> None:
        """A model that was not to think sometimes takes its answer for thoughts, ends them, and gives it again."""
        if self._shown.is_quoting or self._shown.is_in_a_sentence or self._shown.has(self._dialect.reasoning.opening):
            self._shown.write(marker)
        else:
            self._shown.expect_an_echo()

    def _read_reasoning(self) -> Parser[bool]:
        markers = self._dialect.reasoning
        opening = pattern(r"\s*" + regex.escape(markers.opening))
        if not self._in_reasoning and not (yield from self._reader.take(opening)):
            return False
        self._in_reasoning = True
        yield from self._reader.skip_space()
        if (yield from self._reader.until_marker([markers.closing], self._reasoning.write)):
            self._in_reasoning = False
            yield from self._reader.skip_space()
        else:
            self._reasoning.release_blanks()
        return True

    def _read_block(self, opening: str) -> Parser[None]:
        self._reader.mark()
        try:
            yield from self._dialect.read_calls(self._reader, self._calls)
        except EnoughCallsError:
            pass
        except MalformedError:
            if self._calls.abandon():
                self._show_block(opening)
            return
        self._calls.commit()
        self._content.drop_blanks()
        self.stopped = self._one_call
        yield from self._reader.skip_space()

    def _show_block(self, opening: str) -> None:
        """Its text is searched for more calls. After a few long ones the search ends, or it would be quadratic."""
        ran_to_the_end = self._reader.exhausted
        if self._reader.back_to_mark() > MAX_MATCH_CHARS:
            self._long_failures += 1
        self._shown.write(opening)
        if ran_to_the_end or self._long_failures > _MAX_LONG_FAILURES:
            self._openings = ()

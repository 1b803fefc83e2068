"""Thoughts that have only a closing tag, since the prompt has opened them."""

from tandem.actors.chat.dialects.base import THINK_TAGS
from tandem.actors.chat.dialects.shown import Shown
from tandem.actors.chat.events import Delta
from tandem.actors.chat.markers import partial_marker_length


class UnopenedThoughts:
    """Nothing but the tag tells them from an answer, so a stream shows its beginning as what is expected."""

    def __init__(self, *, is_streamed: bool, is_expected: bool) -> None:
        self._is_streamed = is_streamed
        self._is_expected = is_expected
        self._before_tag: list[str] = []
        self._shown = Shown(self._before_tag.append)
        self._sent_pieces = 0
        self._pending = ""  # it may be the tag's beginning
        self._has_answer_begun = False
        self.are_closed = False

    def feed(self, text: str) -> Delta:
        if self.are_closed:
            return Delta(self._answer(text))
        self._pending += text
        while THINK_TAGS.closing in self._pending:
            before, tag, self._pending = self._pending.partition(THINK_TAGS.closing)
            self._shown.write(before)
            if not (self._shown.is_quoting or self._shown.is_in_a_sentence or self._shown.has(THINK_TAGS.opening)):
                return self._close()
            self._shown.write(tag)
        sure = len(self._pending) - partial_marker_length(self._pending, [THINK_TAGS.closing])
        self._shown.write(self._pending[:sure])
        self._pending = self._pending[sure:]
        if not self._is_streamed:
            return Delta()
        return Delta(reasoning=self._unsent()) if self._is_expected else Delta(self._unsent())

    def rest(self, *, is_cut: bool) -> Delta:
        """A reply that ends of itself without the tag was an answer after all."""
        if self.are_closed:
            return Delta()
        self._shown.write(self._pending)
        if not self._is_expected:
            return Delta(self._unsent())
        return Delta(reasoning=self._unsent()) if is_cut else Delta("".join(self._before_tag))

    def _close(self) -> Delta:
        self.are_closed = True
        if self._is_streamed and not self._is_expected:  # what has gone out as words cannot be called back
            self._has_answer_begun = True
            return Delta(self._unsent() + self._pending)
        return Delta(self._answer(self._pending), self._unsent().rstrip("\n"))

    def _unsent(self) -> str:
        text = "".join(self._before_tag[self._sent_pieces :])
        self._sent_pieces = len(self._before_tag)
        return text

    def _answer(self, text: str) -> str:
        if not self._has_answer_begun:
            text = text.lstrip()
            self._has_answer_begun = bool(text)
        return text

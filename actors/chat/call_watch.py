"""Under `auto` a model is free until it opens a call. This watches its answer for that moment."""

from collections.abc import Callable
from typing import Generic, TypeVar

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.request import ChatRequest

Constraint = TypeVar("Constraint")

_FENCE = "```"
_KEPT_CHARS = 320  # of the current line: an opening and a tool's name fit


class CallWatch(Generic[Constraint]):
    def __init__(self, request: ChatRequest, dialect: Dialect, after: Callable[[str], Constraint | None]) -> None:
        """`after` gives the grammar of one block of calls once it has read a text, if it allows that text."""
        self._after = after
        self._openings = dialect.openings
        self._names = [tool.name for tool in request.callable_tools]
        self._line = ""
        self._in_fence = False
        self._begun: str | None = None  # what may be a call, from its opening on
        self._is_on_its_own_line = False
        if dialect.may_begin_bare:
            self._begun = ""

    def feed(self, text: str) -> Constraint | None:
        """The grammar for the rest of a call that has just opened.

        An opening in a code fence is an example. One in a sentence counts only once a tool's name follows it.
        """
        if self._begun is not None:
            self._begun += text
        self._look_for_opening(text)
        if not self._begun:
            return None
        constraint = self._after(self._begun)
        if constraint is None:
            self._begun = None
        elif self._is_on_its_own_line or any(name in self._begun for name in self._names):
            self._begun = None
            self._line = ""
            return constraint
        return None

    def _look_for_opening(self, text: str) -> None:
        seen = self._line + text
        for opening in self._openings:
            start = seen.find(opening, max(0, len(self._line) - len(opening) + 1))
            if start >= 0 and not self._in_fence:
                self._begun = seen[start:]
                self._is_on_its_own_line = not seen[:start].rpartition("\n")[2].strip()
                break
        *ended, line = seen.split("\n")
        for whole in ended:
            self._in_fence ^= whole.lstrip().startswith(_FENCE)
        self._line = line[-_KEPT_CHARS:]

"""Sentences that a small model says again."""

import re

from tandem.api.reading.ledger import squeezed

_MIN_BYTES = 16  # a shorter sentence may well stand twice
_MAX_REFRAINS = 3
_LISTED = re.compile(r"\s*[-*|]|\s\s")


class Repeats:
    """After something new, the same words may be about another thing. Then they repeat only if the answer restarts."""

    def __init__(self, request: str, *, may_have_a_refrain: bool) -> None:
        self._free = _MAX_REFRAINS if may_have_a_refrain else 0
        self._request = squeezed(request)
        self._first = ""
        self._said: set[str] = set()
        self._idle: set[str] = set()  # said again now, these would add nothing

    def has(self, sentence: str) -> bool:
        """Takes each sentence of an answer in turn."""
        if not (plain := squeezed(sentence)):
            return False
        may_repeat = len(plain.encode(errors="replace")) >= _MIN_BYTES and not _LISTED.match(sentence.lstrip("\n"))
        if may_repeat and plain == self._first and plain not in self._idle:
            self._idle = set(self._said)
        elif plain not in self._said:
            self._idle = set()
        is_a_repeat = may_repeat and plain in self._idle and plain not in self._request
        self._first = self._first or plain
        self._said.add(plain)
        self._idle.add(plain)
        self._free -= is_a_repeat
        return is_a_repeat and self._free < 0

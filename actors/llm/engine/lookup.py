"""Prompt-lookup speculation: guesses that the text goes on as it did the last time that it ended this way.

The guesses are checked in one step, and only tokens that the sampler itself chooses are kept.
"""

_MATCHED_TOKENS = 3
_MIN_GUESSED, _MAX_GUESSED = 2, 17  # with the token before them, these fill whole tiles of the CPU's kernel


class Lookup:
    def __init__(self) -> None:
        self._after: dict[tuple[int, ...], int] = {}  # a run of tokens, to the place that last followed it
        self._indexed = _MATCHED_TOKENS
        self._length = _MIN_GUESSED
        self._source = 0  # where the last guess would go on, while guesses are being accepted

    def guess(self, tokens: list[int], most: int) -> list[int]:
        for place in range(self._indexed, len(tokens)):
            self._after[tuple(tokens[place - _MATCHED_TOKENS : place])] = place
        self._indexed = max(self._indexed, len(tokens))
        if not 0 < self._source < len(tokens) or tokens[self._source - 1] != tokens[-1]:
            self._source = self._after.get(tuple(tokens[-_MATCHED_TOKENS:]), 0)
        if not self._source:
            return []
        return tokens[self._source : self._source + min(self._length, most)]

    def learn(self, guessed: int, accepted: int) -> None:
        """A wrong guess wastes arithmetic, so they grow only while they are right."""
        if 0 < guessed == accepted:
            self._source += accepted + 1
            self._length = min(2 * self._length + 1, _MAX_GUESSED)
        else:
            self._source = 0
            self._length = _MIN_GUESSED

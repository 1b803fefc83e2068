"""Drafts: guesses that an answer goes on as texts have before, where they ended as it does now.

A draft is checked in one step, and only tokens that the sampler itself chooses are kept.
"""

import json
import re
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from tandem.actors.chat.request import ChatRequest

Tokens = NDArray[np.int64]

MAX_REMEMBERED_TOKENS = 16_384  # of one caller's answers
MAX_CALLERS = 64
MAX_QUOTED_CHARS = 32_000

_MAX_MATCHED = 24
_EVEN_ODDS_MATCHED = 3.0  # after a match of this many tokens, about half of the guesses are right
_BREAK = -1  # between two texts, and in the place of an image
_OPENING_TOKENS = 8  # of the prompt, kept with an answer so that its first tokens can be guessed
_LINE_NUMBER = re.compile(r"^ {0,8}\d{1,6}(?:\t|→|: |\| ?)", re.MULTILINE)


def _as_text(tokens: Sequence[int]) -> Tokens:
    """An image's tokens are negative, and too large for an array."""
    return np.array([max(token, _BREAK) for token in tokens], np.int64)


def quoted_results(request: ChatRequest) -> str:
    """The latest results as a call's JSON would hold them, which has other tokens at each line break and quote."""
    quoted = ""
    for message in reversed(request.messages if request.callable_tools else ()):
        if message.role == "tool" and len(quoted) < MAX_QUOTED_CHARS:
            text = _LINE_NUMBER.sub("", message.text[: MAX_QUOTED_CHARS - len(quoted)])
            quoted = json.dumps(text, ensure_ascii=False) + quoted
    return quoted


class EarlierAnswers:
    """By caller, since the speed of an answer would show what another has been told."""

    def __init__(self) -> None:
        self._tokens: LRUCache[str, Tokens] = LRUCache(MAX_CALLERS)

    def of(self, caller: str) -> Tokens:
        return self._tokens.get(caller, np.empty(0, np.int64))

    def add(self, caller: str, tokens: Sequence[int], prompt_length: int) -> None:
        answer = tokens[max(0, prompt_length - _OPENING_TOKENS) :]
        self._tokens[caller] = np.append(self.of(caller), _as_text([_BREAK, *answer]))[-MAX_REMEMBERED_TOKENS:]


class Drafter:
    """For one sequence."""

    def __init__(self, quoted: Sequence[int] = ()) -> None:
        self._text: Tokens = np.array([_BREAK, *quoted, _BREAK], np.int64)  # its sources, and then the sequence
        self._known = 0  # of the sequence's tokens

    def draw_on(self, earlier: Tokens) -> None:
        self._text = np.concatenate([earlier, self._text])

    def guess(self, tokens: list[int], most: int, min_chance: float) -> list[int]:
        """As many as are right together with at least that chance."""
        self._text = text = np.append(self._text, _as_text(tokens[self._known :]))
        self._known = len(tokens)
        places, matched = _after_longest_matches(text)
        draft: list[int] = []
        chance = 1.0
        while len(draft) < most and len(places := places[places < len(text)]):
            token, share = _commonest(text[places])
            chance *= share * matched / (matched + _EVEN_ODDS_MATCHED)
            if token < 0 or chance < min_chance:
                break
            draft.append(token)
            places = places[text[places] == token] + 1
            matched += 1
        return draft


def _after_longest_matches(text: Tokens) -> tuple[NDArray[np.intp], int]:
    """The places that follow the earlier occurrences of the text's longest repeated ending, and that one's length."""
    places = np.flatnonzero(text[:-1] == text[-1]) + 1
    for matched in range(1, min(_MAX_MATCHED, len(text))):
        longer = places[places > matched]
        longer = longer[text[longer - matched - 1] == text[-matched - 1]]
        if not len(longer):
            return places, matched
        places = longer
    return places, _MAX_MATCHED


def _commonest(tokens: Tokens) -> tuple[int, float]:
    """With its share. Of two that are as common, the later."""
    values, from_end, counts = np.unique(tokens[::-1], return_index=True, return_counts=True)
    best = np.lexsort((from_end, -counts))[0]
    return int(values[best]), counts[best] / len(tokens)

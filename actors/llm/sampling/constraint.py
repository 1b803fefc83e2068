"""Constrained decoding: which tokens keep an answer a valid tool call, or valid against its JSON schema."""

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from tandem.actors.chat.matcher import check_matcher, new_matcher
from tandem.actors.llm.sampling.vocabulary import Vocabulary


class Constraint:
    def __init__(self, matcher: LLMatcher, vocabulary: Vocabulary) -> None:
        self._matcher = matcher
        self._vocabulary = vocabulary
        self._spellings = vocabulary.spellings

    @classmethod
    def of(cls, vocabulary: Vocabulary, lark: str) -> "Constraint":
        return cls(new_matcher(vocabulary.guidance, lark), vocabulary)

    def after(self, text: str) -> "Constraint | None":
        """A copy that has read `text`, if the grammar allows that."""
        tokens = self._vocabulary.encode_within(text)
        if self._matcher.validate_tokens(tokens) < len(tokens):
            return None
        matcher = self._matcher.deep_copy()
        matcher.consume_tokens(tokens)
        return Constraint(matcher, self._vocabulary)

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()

    def allowed(self) -> NDArray[np.bool_]:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        check_matcher(self._matcher)
        allowed = np.unpackbits(bits, bitorder="little")[: self._vocabulary.size].view(np.bool_)
        for token, spelling in self._spellings.items():
            allowed[token] = self._matcher.validate_tokens(spelling) == len(spelling)
        return allowed

    def allowed_part(self, tokens: list[int]) -> list[int]:
        """As many of them as may come next."""
        return tokens[: self._matcher.validate_tokens(tokens)] if tokens else tokens

    def forced(self) -> list[int]:
        """Tokens that must come next, so that the model need not be asked for them one by one."""
        return self._matcher.compute_ff_tokens()

    def record(self, token: int) -> None:
        self._matcher.consume_tokens(self._spellings.get(token, [token]))
        check_matcher(self._matcher)

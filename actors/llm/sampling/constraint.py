"""Constrained decoding: which tokens keep an answer a valid tool call, or valid against its JSON schema."""

import logging

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.grammars import answer_grammar, block_grammar
from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BadRequestError, FailedError
from tandem.actors.llm.sampling.vocabulary import Vocabulary

log = logging.getLogger(__name__)


class Constraint:
    def __init__(self, matcher: LLMatcher, vocabulary: Vocabulary) -> None:
        self._matcher = matcher
        self._vocabulary = vocabulary
        self._spellings = vocabulary.spellings

    @classmethod
    def of(
        cls, request: ChatRequest, vocabulary: Vocabulary, *, dialect: Dialect, after_reasoning: bool = False
    ) -> "Constraint | None":
        """For a whole answer."""
        param = "tools" if request.tool_choice == "required" else "response_format"
        try:
            lark = answer_grammar(request, dialect, vocabulary.marker_tokens, after_reasoning=after_reasoning)
        except TypeError:
            raise BadRequestError(f"In `{param}`, `required` must be a list of names.", param=param) from None
        if lark is None:
            return None
        matcher = LLMatcher(vocabulary.guidance, lark, log_level=0)
        if matcher.is_error():
            reason = matcher.get_error().splitlines()[0][:300]
            raise BadRequestError(f"The schema in `{param}` cannot be enforced: {reason}", param=param)
        return cls(matcher, vocabulary)

    @classmethod
    def of_one_block(cls, request: ChatRequest, vocabulary: Vocabulary, dialect: Dialect) -> "Constraint | None":
        """None if there is no such grammar: the client did not ask for one, so that is no error."""
        matcher = LLMatcher(vocabulary.guidance, block_grammar(request, dialect, vocabulary.marker_tokens), log_level=0)
        if matcher.is_error():
            log.warning("Calls go unconstrained: %s", matcher.get_error().splitlines()[0][:300])
            return None
        return cls(matcher, vocabulary)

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
        self._check()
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
        self._check()

    def _check(self) -> None:
        if self._matcher.is_error():
            reason = self._matcher.get_error().splitlines()[0][:300]
            raise FailedError(f"The schema could not be enforced to the end ({reason}). Simplify it.")

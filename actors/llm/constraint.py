"""Constrained decoding: which tokens keep an answer a valid tool call, or valid against its JSON schema."""

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from tandem.actors.chat import ChatRequest
from tandem.actors.dialects.base import Dialect
from tandem.actors.dialects.built_in import BuiltIn
from tandem.actors.dialects.grammar import Grammar
from tandem.actors.dialects.hermes import Hermes
from tandem.actors.errors import BadRequestError, FailedError
from tandem.actors.llm.vocabulary import Vocabulary


def _lark(request: ChatRequest, vocabulary: Vocabulary, dialect: Dialect, after_reasoning: bool) -> str:
    grammar = Grammar(vocabulary.marker_tokens)
    answers = []
    if tools := request.callable_tools:
        max_calls = dialect.max_calls if request.parallel_tool_calls else 1
        answers.append(dialect.calls_rule(grammar, tools, max_calls))
    if request.tool_choice != "required" and request.response_schema is not None:
        answers.append(f"{grammar.text(dialect.before_answer)} {grammar.json(request.response_schema)}")
    start = grammar.one_of(answers)
    if after_reasoning:
        start = f"{grammar.text(dialect.reasoning.after_closing)} /\\n{{1,2}}/? {start}"
    return grammar.lark(start)


class Constraint:
    def __init__(self, matcher: LLMatcher, size: int) -> None:
        self._matcher = matcher
        self._size = size

    @classmethod
    def of(
        cls,
        request: ChatRequest,
        vocabulary: Vocabulary,
        *,
        dialect: Dialect | None = None,
        after_reasoning: bool = False,
        calls_as_list: bool = False,
    ) -> "Constraint | None":
        """Without a dialect, calls are Hermes', or with `calls_as_list` the built-in prompt's."""
        forced = request.tool_choice == "required"
        if not forced and request.response_schema is None:
            return None
        if dialect is None:
            dialect = BuiltIn() if calls_as_list else Hermes()
        param = "tools" if forced else "response_format"
        try:
            lark = _lark(request, vocabulary, dialect, after_reasoning)
        except TypeError:
            raise BadRequestError(f"In `{param}`, `required` must be a list of names.", param=param) from None
        matcher = LLMatcher(vocabulary.guidance, lark, log_level=0)
        if matcher.is_error():
            reason = matcher.get_error().splitlines()[0][:300]
            raise BadRequestError(f"The schema in `{param}` cannot be enforced: {reason}", param=param)
        return cls(matcher, vocabulary.size)

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()

    def allowed(self) -> NDArray[np.bool_]:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        return np.unpackbits(bits, bitorder="little")[: self._size].view(np.bool_)

    def record(self, token: int) -> None:
        self._matcher.consume_token(token)
        self._check()

    def _check(self) -> None:
        if self._matcher.is_error():
            reason = self._matcher.get_error().splitlines()[0][:300]
            raise FailedError(f"The schema could not be enforced to the end ({reason}). Simplify it.")

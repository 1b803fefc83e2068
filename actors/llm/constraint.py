"""Constrained decoding: which tokens keep an answer a valid tool call, or valid against its JSON schema."""

import logging

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from tandem.actors.chat import ChatRequest
from tandem.actors.dialects.base import Dialect
from tandem.actors.dialects.built_in import BuiltIn
from tandem.actors.dialects.grammar import Grammar
from tandem.actors.dialects.hermes import Hermes
from tandem.actors.errors import BadRequestError, FailedError
from tandem.actors.llm.schemas import enforceable
from tandem.actors.llm.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_WORDS = r"/\p{L}[^<{\[]*/"  # a call in any dialect needs a special token or one of these


def _calls_rule(grammar: Grammar, request: ChatRequest, dialect: Dialect, max_calls: int) -> str:
    if not request.parallel_tool_calls:
        max_calls = 1
    return dialect.calls_rule(grammar, list(map(enforceable, request.callable_tools)), max_calls)


def _lark(request: ChatRequest, vocabulary: Vocabulary, dialect: Dialect, after_reasoning: bool) -> str:
    grammar = Grammar(vocabulary.marker_tokens)
    answers = []
    if request.callable_tools:
        answers.append(_calls_rule(grammar, request, dialect, dialect.max_calls))
    if request.tool_choice != "required" and request.response_schema is not None:
        answers.append(f"{grammar.text(dialect.before_answer)} {grammar.json(request.response_schema)}")
    if request.words_only:
        answers.append(f"{grammar.text(dialect.before_answer)} {grammar.rule(_WORDS)}")
    start = grammar.one_of(answers)
    if after_reasoning:
        start = f"{grammar.text(dialect.reasoning.after_closing)} /\\n{{1,2}}/? {start}"
    return grammar.lark(start)


class Constraint:
    def __init__(self, matcher: LLMatcher, size: int, vocabulary: Vocabulary | None = None) -> None:
        self._matcher = matcher
        self._size = size
        self._vocabulary = vocabulary
        self._spellings = vocabulary.spellings if vocabulary else {}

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
        """For a whole answer. Without a dialect, calls are Hermes', or with `calls_as_list` the built-in prompt's."""
        forced = request.tool_choice == "required"
        if not forced and request.response_schema is None and not request.words_only:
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
        return cls(matcher, vocabulary.size, vocabulary)

    @classmethod
    def of_one_block(cls, request: ChatRequest, vocabulary: Vocabulary, dialect: Dialect) -> "Constraint | None":
        """It ends with its block, or a line break after a call would oblige the model to make another.

        None if there is no such grammar: the client did not ask for one, so that is no error.
        """
        grammar = Grammar(vocabulary.marker_tokens)
        start = _calls_rule(grammar, request, dialect, dialect.max_calls if dialect.lists_calls else 1)
        matcher = LLMatcher(vocabulary.guidance, grammar.lark(start), log_level=0)
        if matcher.is_error():
            log.warning("Calls go unconstrained: %s", matcher.get_error().splitlines()[0][:300])
            return None
        return cls(matcher, vocabulary.size, vocabulary)

    def after(self, text: str) -> "Constraint | None":
        """A copy that has read `text`, if the grammar allows that."""
        if self._vocabulary is None:
            return None
        tokens = self._vocabulary.encode_within(text)
        if self._matcher.validate_tokens(tokens) < len(tokens):
            return None
        matcher = self._matcher.deep_copy()
        matcher.consume_tokens(tokens)
        return Constraint(matcher, self._size, self._vocabulary)

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()

    def allowed(self) -> NDArray[np.bool_]:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        allowed = np.unpackbits(bits, bitorder="little")[: self._size].view(np.bool_)
        for token, spelling in self._spellings.items():
            allowed[token] = self._matcher.validate_tokens(spelling) == len(spelling)
        return allowed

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

"""What a dialect is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.dialects.reader import Parser, Reader
from tandem.actors.chat.request import Json, Tool


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: Json
    id: str = ""


@dataclass(frozen=True, slots=True)
class Reasoning:
    """The markers around a model's thinking."""

    opening: str
    closing: str
    padding: str = "\n"  # between a marker and the thoughts
    after_closing: str = ""  # what a model always writes next


THINK_TAGS = Reasoning("<think>", "</think>")


class Dialect(ABC):
    name: ClassVar[str]
    # Found where a template renders a call of `probe` with the arguments {"key": "value"}.
    call_signature: ClassVar[str] = "(?!)"
    # Found in the prompt of a template that lists the tools, and leaves past calls out.
    prompt_signature: ClassVar[str] = "(?!)"
    openings: ClassVar[tuple[str, ...]]  # each begins a block of calls
    tags: ClassVar[tuple[str, ...]] = ()  # the rest of its markup that a tokenizer may have tokens for
    ignored: ClassVar[tuple[str, ...]] = ()  # markup that says nothing, and is dropped from an answer
    after_reasoning: ClassVar[tuple[str, ...]] = ()  # likewise, but only in an answer that follows reasoning
    turn_endings: ClassVar[tuple[str, ...]] = ()  # tokens that end a turn, though a model's settings may not say so
    bare_call: ClassVar[str] = "(?!)"  # how an answer begins that is a call with no opening
    max_calls: ClassVar[int] = 8  # under a grammar, in one answer
    lists_calls: ClassVar[bool] = False  # one block holds them all
    before_answer: ClassVar[str] = ""  # comes before an answer in words

    def __init__(self, reasoning: Reasoning = THINK_TAGS) -> None:
        self.reasoning = reasoning

    @property
    def markup(self) -> str:
        """A special token that occurs in this is shown to the parser; all others are hidden."""
        reasoning = (self.reasoning.opening, self.reasoning.closing, *self.after_reasoning)
        return "\n".join([*self.openings, *self.tags, *self.ignored, *reasoning])

    @property
    def may_begin_bare(self) -> bool:
        return self.bare_call != Dialect.bare_call

    @abstractmethod
    def write_calls(self, calls: Sequence[Call]) -> str: ...

    @abstractmethod
    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        """Reads one block, from after its opening. Raises MalformedError."""

    @abstractmethod
    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        """An expression for one or more valid calls, with their opening."""

    def write_result(self, output: str) -> str:
        """For a template that would show a tool's output as the user's own words."""
        return f"A tool's output:\n{output}"

    def call_id(self, given: str) -> str:
        """The id by which a template is told of a call."""
        return given

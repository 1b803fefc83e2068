"""An answer as it is written, by Tandem's own engine or by a steered one: which grammar holds, and how it ends."""

import logging
from collections.abc import Callable, Mapping
from functools import cache
from typing import Generic, Protocol, Self, TypeVar

from tandem.actors.chat.call_watch import CallWatch
from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.events import Finished, Usage
from tandem.actors.chat.grammars import answer_grammar, block_grammar
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.thinking import end_of_thinking
from tandem.actors.errors import BadRequestError

log = logging.getLogger(__name__)


class Following(Protocol):
    """A grammar at some place in a text."""

    @property
    def complete(self) -> bool: ...

    def after(self, text: str) -> Self | None: ...


Constraint = TypeVar("Constraint", bound=Following)


class Answer(Generic[Constraint]):
    def __init__(
        self,
        request: ChatRequest,
        dialect: Dialect,
        build: Callable[[str], Constraint],
        marker_tokens: Mapping[str, int],
        *,
        opens_reasoning: bool,
    ) -> None:
        """`build` makes a constraint of a grammar in Lark, or raises ValueError."""
        self._request = request
        self._dialect = dialect
        param = "tools" if request.tool_choice == "required" else "response_format"
        try:
            lark = answer_grammar(request, dialect, marker_tokens, after_reasoning=opens_reasoning)
            self._constraint = build(lark) if lark else None
        except TypeError:
            raise BadRequestError(f"In `{param}`, `required` must be a list of names.", param=param) from None
        except ValueError as error:
            raise BadRequestError(f"The schema in `{param}` cannot be enforced: {error}", param=param) from None

        @cache
        def block() -> Constraint | None:
            """Built once a call opens. The client did not ask for it, so that it cannot be is no error."""
            try:
                return build(block_grammar(request, dialect, marker_tokens))
            except ValueError as error:
                log.warning("Calls go unconstrained: %s", error)
                return None

        self._watch = None
        if request.constrain_calls and request.callable_tools and not request.ignore_eos and not self._constraint:
            self._watch = CallWatch(request, dialect, lambda begun: start.after(begun) if (start := block()) else None)
        self.parser = OutputParser(
            dialect,
            tools=request.callable_tools,
            stop=request.stop,
            reasoning=opens_reasoning,
            one_call=not request.parallel_tool_calls,
            stream_calls=request.stream,
            has_markup=not request.is_plain_text,
        )
        self._is_complete = False

    @property
    def constraint(self) -> Constraint | None:
        """The one that holds for what comes next. Reasoning is free."""
        return None if self.parser.in_reasoning else self._constraint

    @property
    def owes_a_form(self) -> bool:
        """A call or a schema is still to be completed, so it may not end while it is reasoning either."""
        return self._constraint is not None

    @property
    def has_ended(self) -> bool:
        return self._is_complete or self.parser.stopped

    def follow(self, text: str, record: Callable[[Constraint], object], *, leaves_it: bool = False) -> None:
        """Before the parser gets `text`. After a call under `auto`, the model is free again."""
        if self.constraint:
            record(self.constraint)
        elif self._watch and not self.parser.in_reasoning:
            self._constraint = self._watch.feed(text)
        if self.constraint and (leaves_it or self.constraint.complete):
            self._constraint = None
            self._is_complete = self._watch is None

    def end_of_thinking(self, room_tokens: int) -> str:
        is_free = not self.owes_a_form and not self._request.callable_tools
        return end_of_thinking(self._dialect, room_tokens, is_free=is_free)

    def finished(self, usage: Usage, *, is_cut: bool) -> Finished:
        reason = "length" if is_cut else "tool_calls" if self.parser.call_count else "stop"
        return Finished(reason, usage, stop_sequence=self.parser.stop_sequence)

"""An answer as an engine writes it: which pieces its grammar allows, and what they mean."""

import contextlib
from collections.abc import Sequence
from functools import cached_property

from tandem.actors.chat.call_watch import CallWatch
from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.events import Delta
from tandem.actors.chat.grammars import answer_grammar, block_grammar
from tandem.actors.chat.markers import SEAM
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.text_constraint import TextConstraint
from tandem.actors.errors import BadRequestError

# A token that begins with these often goes on into what the model may choose, so they are left for it to write.
_LEFT_TO_THE_MODEL = ' \n":,{[(='


def _whole_answers_constraint(request: ChatRequest, dialect: Dialect, opens_reasoning: bool) -> TextConstraint | None:
    param = "tools" if request.tool_choice == "required" else "response_format"
    try:
        lark = answer_grammar(request, dialect, {}, after_reasoning=opens_reasoning)
        return TextConstraint.of(lark) if lark else None
    except (TypeError, ValueError) as error:
        raise BadRequestError(f"The schema in `{param}` cannot be enforced: {error}", param=param) from None


class SteeredAnswer:
    def __init__(self, request: ChatRequest, dialect: Dialect, *, opens_reasoning: bool) -> None:
        self._request = request
        self._dialect = dialect
        self._constraint = _whole_answers_constraint(request, dialect, opens_reasoning)
        self._watch = None
        if request.constrain_calls and request.callable_tools and not self._constraint:
            self._watch = CallWatch(request, dialect, lambda begun: self._block.after(begun) if self._block else None)
        self.parser = OutputParser(
            dialect,
            tools=request.callable_tools,
            stop=request.stop,
            reasoning=opens_reasoning,
            one_call=not request.parallel_tool_calls,
            stream_calls=request.stream,
        )
        self._pieces: list[str] = []
        self._is_complete = False

    @cached_property
    def _block(self) -> TextConstraint | None:
        """Built only once a call opens. The client did not ask for it, so that it cannot be is no error."""
        with contextlib.suppress(ValueError):
            return TextConstraint.of(block_grammar(self._request, self._dialect, {}))
        return None

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def has_ended(self) -> bool:
        return self._is_complete or self.parser.stopped

    @property
    def may_end(self) -> bool:
        return self._constraint is None or (self._constraint.may_end and not self.parser.in_reasoning)

    @property
    def is_free(self) -> bool:
        return self._constraint is None and not self._request.callable_tools

    def allows(self, piece: str) -> bool:
        """Also if it goes on past a place where the grammar may end."""
        if self._constraint is None or self.parser.in_reasoning:
            return True
        part = self._constraint.allowed_part(piece)
        if self._request.words_only and piece not in self._dialect.openings:  # words may end anywhere
            return part == piece
        return part == piece or bool((after := self._constraint.after(part)) and after.may_end)

    def add(self, piece: str) -> Delta:
        """One that it allows."""
        if self.parser.in_reasoning:
            pass
        elif self._constraint:
            piece = self._follow(self._constraint, piece)
        elif self._watch:
            self._constraint = self._watch.feed(piece)
        self._pieces.append(piece)
        return self.parser.feed(piece.replace(SEAM, ""))

    def _follow(self, constraint: TextConstraint, piece: str) -> str:
        """What is kept of it. After a call under `auto`, the model is free again."""
        part = constraint.allowed_part(piece)
        constraint.record(part)
        if part == piece and not constraint.complete:
            return piece
        self._constraint = None
        self._is_complete = self._watch is None
        return part if self._is_complete else piece

    def forced(self) -> str:
        """What must come next, as far as writing it for the model does not split one of its tokens."""
        return self._constraint.forced().rstrip(_LEFT_TO_THE_MODEL) if self._constraint else ""

    def best_of(self, candidates: Sequence[str]) -> str:
        assert self._constraint is not None
        whole = (text for text in candidates if text and "\ufffd" not in text)
        return next(filter(self.allows, whole), "") or self._constraint.forced() or self._constraint.any_character()

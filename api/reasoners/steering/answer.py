"""An answer as a steered engine writes it, in pieces of text that Tandem does not choose."""

from collections.abc import Sequence

from tandem.actors.chat.answer import Answer
from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.events import Delta
from tandem.actors.chat.markers import SEAM
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.text_constraint import TextConstraint

# A token that begins with these often goes on into what the model may choose, so they are left for it to write.
_LEFT_TO_THE_MODEL = ' \n":,{[(='


class SteeredAnswer(Answer[TextConstraint]):
    def __init__(self, request: ChatRequest, dialect: Dialect, *, opens_reasoning: bool) -> None:
        super().__init__(request, dialect, TextConstraint.of, {}, opens_reasoning=opens_reasoning)
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def may_end(self) -> bool:
        return self.constraint.may_end if self.constraint else not self.owes_a_form

    def allows(self, piece: str) -> bool:
        """Also if it goes on past a place where the grammar may end."""
        if self.constraint is None:
            return True
        part = self.constraint.allowed_part(piece)
        if self._request.words_only and piece not in self._dialect.openings:  # words may end anywhere
            return part == piece
        return part == piece or bool((after := self.constraint.after(part)) and after.may_end)

    def add(self, piece: str) -> Delta:
        """One that it allows. What goes past the end of a whole answer's grammar is dropped."""
        part = self.constraint.allowed_part(piece) if self.constraint else piece
        self.follow(piece, lambda constraint: constraint.record(part), leaves_it=part != piece)
        self._pieces.append(part if self._is_complete else piece)
        return self.parser.feed(self._pieces[-1].replace(SEAM, ""))

    def forced(self) -> str:
        """What must come next, as far as writing it for the model does not split one of its tokens."""
        return self.constraint.forced().rstrip(_LEFT_TO_THE_MODEL) if self.constraint else ""

    def best_of(self, candidates: Sequence[str]) -> str:
        assert self.constraint is not None
        whole = (text for text in candidates if text and "\ufffd" not in text)
        return next(filter(self.allows, whole), "") or self.constraint.forced() or self.constraint.any_character()

"""A grammar that follows a text byte by byte, for an engine whose tokens Tandem neither knows nor chooses."""

import codecs
from functools import cache

from llguidance import LLMatcher, LLTokenizer

from tandem.actors.chat.matcher import check_matcher, new_matcher
from tandem.actors.errors import FailedError

# The shortest way out of a value comes first.
_BYTES_TO_TRY = list(dict.fromkeys([*b'"}],0', *range(ord("!"), 0xF5), *b" \n"]))


@cache
def _bytes_as_tokens() -> LLTokenizer:
    return LLTokenizer("byte")


class TextConstraint:
    def __init__(self, matcher: LLMatcher) -> None:
        self._matcher = matcher

    @classmethod
    def of(cls, lark: str) -> "TextConstraint":
        return cls(new_matcher(_bytes_as_tokens(), lark))

    @property
    def may_end(self) -> bool:
        return self._matcher.is_accepting()

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()

    def allowed_part(self, text: str) -> str:
        """The longest beginning of `text` that may come next."""
        encoded = text.encode(errors="replace")
        return encoded[: self._matcher.validate_tokens(list(encoded))].decode(errors="ignore")

    def after(self, text: str) -> "TextConstraint | None":
        """A copy that has read `text`, if the grammar allows that."""
        if self.allowed_part(text) != text:
            return None
        copy = TextConstraint(self._matcher.deep_copy())
        copy.record(text)
        return copy

    def record(self, text: str) -> None:
        self._matcher.consume_tokens(list(text.encode(errors="replace")))
        check_matcher(self._matcher)

    def forced(self) -> str:
        """What must come next."""
        return self._matcher.compute_ff_bytes().decode(errors="ignore")

    def any_character(self) -> str:
        """One that may come next."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        chosen: list[int] = []
        while True:
            allowed = (byte for byte in _BYTES_TO_TRY if self._matcher.validate_tokens([*chosen, byte]) > len(chosen))
            if (byte := next(allowed, None)) is None:
                raise FailedError("The schema could not be enforced to the end. Simplify it.")
            chosen.append(byte)
            if character := decoder.decode(bytes([byte])):
                return character

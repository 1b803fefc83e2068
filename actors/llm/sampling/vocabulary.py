"""A model's tokenizer: text to tokens without letting text become a control token, and tokens back to bytes."""

import hashlib
import re
from collections.abc import Collection
from typing import Any

from llguidance import LLTokenizer

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.markers import IMAGE_MARK, SEAM
from tandem.actors.chat.templates.source import TemplateSource

_MAX_SPELLINGS = 128  # each is tried at every constrained step


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int, end_tokens: Collection[int], dialect: Dialect | None = None) -> None:
        dialect = dialect or BuiltIn()
        self._encoder = tokenizer.backend_tokenizer
        self._encoder.no_truncation()
        self._encoder.no_padding()
        self._known = len(tokenizer)
        self.size = size
        self.opening = ""  # what the tokenizer puts before a text that no template has opened
        if tokenizer.bos_token and self._encoder.encode("a").ids[:1] == [tokenizer.bos_token_id]:
            self.opening = tokenizer.bos_token
        serialised = self._encoder.to_str()
        self.sha256 = hashlib.sha256(serialised.encode()).hexdigest()

        added = {str(token): number for number, token in tokenizer.added_tokens_decoder.items()}
        special = {str(token) for token in tokenizer.added_tokens_decoder.values() if token.special}
        self.end_tokens = frozenset([*end_tokens, *(added[text] for text in dialect.turn_endings if text in added)])
        # llguidance.hf would first copy the tokenizer, which takes seconds.
        self.guidance = LLTokenizer(serialised, n_vocab=max(size, self._known), eos_token=sorted(self.end_tokens))
        markup = {text for text in added if text in dialect.markup}
        # The dialect's markers that a grammar must name by their ids.
        self.marker_tokens = {text: added[text] for text in markup if self.guidance.is_special_token(added[text])}
        # llguidance takes an added `<code>` for a control token, and would keep it out of every string.
        words = sorted(added.keys() - special - markup, key=added.__getitem__)
        kept_out = [text for text in words if self.guidance.is_special_token(added[text])][:_MAX_SPELLINGS]
        self.spellings = {added[text]: self.encode_within(text[0]) + self.encode_within(text[1:]) for text in kept_out}
        hidden = special - markup
        self._added = {number: b"" if text in hidden else text.encode() for text, number in added.items()}
        self._control_text = re.compile("|".join(map(re.escape, special)) or "(?!)")

    def escape(self, text: str) -> str:
        """Marks text, so that an `<|im_end|>` in a file or a web page is encoded as its characters."""
        text = text.encode(errors="replace").decode()  # JSON inside a tool call can hold half a surrogate pair
        text = text.replace(IMAGE_MARK, "\ufffd")
        return self._control_text.sub(lambda found: found[0][0] + SEAM + found[0][1:], text)

    def encode(self, text: str) -> list[int]:
        # The batch form releases the GIL, so a long prompt does not stall the decode loop.
        parts = self._encoder.encode_batch_fast(text.split(SEAM), add_special_tokens=False)
        return [token for part in parts for token in part.ids]

    def encode_within(self, text: str) -> list[int]:
        """For a grammar: without the space that SentencePiece puts before a text."""
        return self.guidance.tokenize_str(text, parse_special=True)

    def bytes_of(self, token: int, *, first: bool = False) -> bytes:
        if token in self._added or token >= self._known:
            return self._added.get(token, b"")
        piece = self.guidance.decode_bytes([token])
        if first and piece.startswith(b" ") and not self._encoder.decode([token]).startswith(" "):
            return piece[1:]  # SentencePiece opens a text with a space that is not part of it
        return piece


def template_of(tokenizer: Any) -> TemplateSource:
    named = tokenizer.chat_template
    if not isinstance(named, dict):
        named = {"default": named}
    return TemplateSource(named.get("default") or "", tokenizer.special_tokens_map, named.get("tool_use", ""))

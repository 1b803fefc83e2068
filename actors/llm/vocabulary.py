"""A model's tokenizer: text to tokens without letting text become a control token, and tokens back to bytes."""

import hashlib
import re
from collections.abc import Collection
from typing import Any

import llguidance.hf

from tandem.actors.llm.answer import END_THINK, THINK
from tandem.actors.llm.tool_calls import CLOSE, OPEN

_SEAM = "\ufdd0"  # a Unicode noncharacter; no token is formed across it


class Vocabulary:
    def __init__(self, tokenizer: Any, size: int, end_tokens: Collection[int]) -> None:
        self._encoder = tokenizer.backend_tokenizer
        self._encoder.no_truncation()
        self._encoder.no_padding()
        self.size = size
        self.end_tokens = frozenset(end_tokens)
        self.sha256 = hashlib.sha256(self._encoder.to_str().encode()).hexdigest()
        self.guidance = llguidance.hf.from_tokenizer(tokenizer, max(size, len(tokenizer)), sorted(end_tokens))

        added = tokenizer.added_tokens_decoder
        control = {
            n for n, token in added.items() if token.special and str(token) not in (THINK, END_THINK, OPEN, CLOSE)
        }
        self._added = {n: b"" if n in control else str(token).encode() for n, token in added.items()}
        self._control_text = re.compile("|".join(re.escape(str(added[n])) for n in control) or "(?!)")
        self._known = len(tokenizer)

    def escape(self, text: str) -> str:
        """Marks text, so that an `<|im_end|>` in a file or a web page is encoded as its characters."""
        text = text.encode(errors="replace").decode()  # JSON inside a tool call can hold half a surrogate pair
        return self._control_text.sub(lambda found: found[0][0] + _SEAM + found[0][1:], text)

    def encode(self, text: str) -> list[int]:
        # The batch form releases the GIL, so a long prompt does not stall the decode loop.
        parts = self._encoder.encode_batch_fast(text.split(_SEAM), add_special_tokens=False)
        return [token for part in parts for token in part.ids]

    def bytes_of(self, token: int, *, first: bool = False) -> bytes:
        if token in self._added or token >= self._known:
            return self._added.get(token, b"")
        piece = self.guidance.decode_bytes([token])
        if first and piece.startswith(b" ") and not self._encoder.decode([token]).startswith(" "):
            return piece[1:]  # SentencePiece opens a text with a space that is not part of it
        return piece

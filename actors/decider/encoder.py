"""A sentence encoder, with a memory of what it has embedded."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from cachetools import LRUCache
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from tandem.actors.decider.bert import Bert
from tandem.actors.decider.examples import Vectors

_BATCH_CHARS = 2_000
_FRAME_CHARS = 10  # stands for the tokens around each text
_MAX_REMEMBERED = 4_096
_XLMR_BEGIN, _XLMR_END, _XLMR_UNKNOWN = 0, 2, 3


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def batches(texts: Iterable[str]) -> list[list[str]]:
    """Each is small enough for a layer of it to fit in a slice."""
    made: list[list[str]] = []
    room = 0
    for text in sorted(texts):
        if len(text) + _FRAME_CHARS > room:
            made.append([])
            room = _BATCH_CHARS
        made[-1].append(text)
        room -= len(text) + _FRAME_CHARS
    return made


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """XLM-R's vocabulary takes 290 MB in `tokenizers`. Its ids are SentencePiece's, after a control token more."""
    if (file := folder / "sentencepiece.bpe.model").exists():
        pieces = SentencePieceProcessor(str(file))
        return lambda text: [_XLMR_BEGIN, *(n + 1 if n else _XLMR_UNKNOWN for n in pieces.encode(text)), _XLMR_END]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda text: list(tokenizer.encode(text).ids)


class Encoder:
    def __init__(self, folder: Path, max_tokens: int, cache: Path | None = None) -> None:
        """`cache` is a folder for the examples' vectors, which take seconds to compute."""
        self._model = Bert(folder)
        self._tokenize = _tokenizer(folder)
        self.max_tokens = max_tokens
        self.positions = self._model.positions
        self._remembered: LRUCache[str, tuple[Vectors, int]] = LRUCache(_MAX_REMEMBERED)
        self._file = cache and cache / f"{_digest(str(folder.resolve()))}.npz"
        self._examples: dict[str, Vectors] = {}  # by digest, those that this process has used
        self._stored = self._read_stored()

    def embed(self, texts: Sequence[str]) -> tuple[Vectors, list[int]]:
        """Unit vectors [texts, 384], and each text's tokens."""
        known = {text: self._remembered[text] for text in texts if text in self._remembered}
        for batch in batches(set(texts) - known.keys()):
            embedded = dict(zip(batch, self.forward(batch, self.max_tokens), strict=True))
            known.update(embedded)
            self._remembered.update(embedded)
        return np.stack([known[text][0] for text in texts]), [known[text][1] for text in texts]

    def embed_examples(self, texts: Sequence[str]) -> Vectors:
        digests = {text: _digest(text) for text in texts}
        missing = [text for text, digest in digests.items() if digest not in self._stored]
        if missing:
            self._stored.update(zip(map(digests.__getitem__, missing), self.embed(missing)[0], strict=True))
        self._examples |= {digest: self._stored[digest] for digest in digests.values()}
        if missing:
            self._write_stored()
        return np.stack([self._stored[digests[text]] for text in texts])

    def forward(self, texts: list[str], max_tokens: int) -> list[tuple[Vectors, int]]:
        whole = map(self._tokenize, texts)
        tokens = [[*ids[:-1][: max_tokens - 1], ids[-1]] for ids in whole]  # the last one marks the end
        summed = torch.stack([hidden.sum(0) for hidden in self._model(tokens)])
        return list(zip(torch.nn.functional.normalize(summed).numpy(), map(len, tokens), strict=True))

    def count_tokens(self, text: str) -> int:
        return len(self._tokenize(text))

    def _read_stored(self) -> dict[str, Vectors]:
        if self._file:
            with contextlib.suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(self._file) as kept:
                return dict(zip(kept["digests"].tolist(), kept["vectors"], strict=True))
        return {}

    def _write_stored(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                np.savez(self._file, digests=list(self._examples), vectors=list(self._examples.values()))

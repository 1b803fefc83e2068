"""A sentence encoder, with a memory of what it has embedded."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from cachetools import LRUCache
from transformers import AutoModel, AutoTokenizer

from tandem.actors.decider.examples import Vectors
from tandem.actors.devices import pause_before

_BATCH_CHARS = 2_000
_FRAME_CHARS = 10  # stands for the tokens around each text
_MAX_PADDING_CHARS = 100  # about what a forward of its own costs
_MAX_REMEMBERED = 16_384


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def batches(texts: Iterable[str]) -> list[list[str]]:
    """Longest first. A batch is padded to its longest text, so a much shorter one begins the next."""
    made: list[list[str]] = []
    for text in sorted(texts, key=len, reverse=True):
        if made and _fits(text, made[-1]):
            made[-1].append(text)
        else:
            made.append([text])
    return made


def _fits(text: str, batch: list[str]) -> bool:
    longest = len(batch[0])
    has_room = (len(batch) + 1) * (longest + _FRAME_CHARS) <= _BATCH_CHARS
    return has_room and longest - len(text) <= _MAX_PADDING_CHARS


class Encoder:
    def __init__(self, folder: Path, max_tokens: int, cache: Path | None = None) -> None:
        """`cache` is a folder for the examples' vectors, which take seconds to compute."""
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        pause_before(self._model, type(self._model.encoder.layer[0]), torch.device("cpu"))
        self.max_tokens = max_tokens
        self.positions: int = self._model.config.max_position_embeddings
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
        inputs = self._tokenizer(texts, padding=True, truncation=True, max_length=max_tokens, return_tensors="pt")
        mask = inputs["attention_mask"]
        summed = (self._model(**inputs).last_hidden_state * mask[..., None]).sum(1)
        vectors = torch.nn.functional.normalize(summed).numpy()
        return list(zip(vectors, mask.sum(1).tolist(), strict=True))

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text)["input_ids"])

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

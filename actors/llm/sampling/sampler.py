"""Chooses one sequence's next token. Its random numbers are NumPy's, so a seed means the same on every device."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tandem.actors.chat.request import Sampling

Logits = NDArray[np.float32]

_COLDEST = 1e-4
NEGLIGIBLE_NATS = 25  # below the likeliest token; a million such tokens together have a chance of 1e-5
_BLOCK_TOKENS = 512
_LIKELY_TOKENS = 512  # nearly always holds the nucleus, and spares a sort of the whole vocabulary


def log_softmax(logits: Logits) -> Logits:
    shifted = logits - logits.max()
    result: Logits = shifted - np.log(np.exp(shifted).sum())
    return result


def top_indices(values: Logits, count: int) -> NDArray[np.intp]:
    """Largest first."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    top = np.argpartition(-values, count)[:count]
    return top[np.argsort(-values[top], kind="stable")]


def with_defaults(sampling: Sampling, defaults: Sampling) -> Sampling:
    names = ("temperature", "top_p", "top_k", "min_p", "repetition_penalty")
    return replace(sampling, **{name: getattr(defaults, name) for name in names if getattr(sampling, name) is None})


class Sampler:
    def __init__(self, sampling: Sampling, prompt: Sequence[int]) -> None:
        self.sampling = sampling
        self._random = np.random.default_rng(sampling.seed and sampling.seed % 2**64)
        self._counts: Counter[int] = Counter()
        self._seen: set[int] | None = None
        if sampling.repetition_penalty not in (None, 0.0, 1.0):
            self._seen = {token for token in prompt if token >= 0}  # the rest are images

    @property
    def temperature(self) -> float:
        """0 is greedy."""
        temperature = self.sampling.temperature or 0.0
        return temperature if temperature >= _COLDEST else 0.0

    @property
    def top_k(self) -> int:
        """0 is all."""
        return max(0, self.sampling.top_k or 0)

    @property
    def top_p(self) -> float:
        return 1.0 if self.sampling.top_p is None else min(1.0, self.sampling.top_p)

    @property
    def ranks_tokens(self) -> bool:
        return bool(self.top_k) or self.top_p < 1

    def draw(self) -> float:
        """The share of the candidates' weight at which the next token lies."""
        return self._random.random()

    def repeated_tokens(self) -> NDArray[np.intp]:
        """Those that the repetition penalty holds for."""
        return np.fromiter(self._seen or (), np.intp)

    def offsets(self) -> dict[int, float]:
        """What is added to a token's logit, after that penalty."""
        sampling = self.sampling
        offsets: dict[int, float] = {}
        if sampling.presence_penalty or sampling.frequency_penalty:
            for token, count in self._counts.items():
                offsets[token] = -sampling.presence_penalty - sampling.frequency_penalty * count
        for token, bias in sampling.logit_bias:
            offsets[token] = offsets.get(token, 0.0) + bias
        return offsets

    def choose(self, logits: Logits, allowed: NDArray[np.bool_] | None = None) -> int | None:
        """None if the logits are not numbers."""
        logits = self._adjusted(logits)
        if allowed is not None:
            logits = np.where(allowed, logits, np.float32("-inf"))
        likeliest = int(logits.argmax())
        if not np.isfinite(logits[likeliest]):
            return None
        temperature = self.temperature
        if not temperature:
            return likeliest
        floor = logits[likeliest] - np.float32(NEGLIGIBLE_NATS * temperature)
        tokens = np.flatnonzero(logits >= floor)
        if len(tokens) < len(logits):
            logits = logits[tokens]
        weights = np.exp((logits - logits.max()) / np.float32(temperature))  # the likeliest weighs 1
        if (candidates := self._candidates(weights)) is not None:
            tokens, weights = tokens[candidates], weights[candidates]
        return int(tokens[_place_of_share(weights, self.draw())])

    def record(self, token: int) -> None:
        self._counts[token] += 1
        if self._seen is not None:
            self._seen.add(token)

    def _adjusted(self, logits: Logits) -> Logits:
        repeated, offsets = self.repeated_tokens(), self.offsets()
        if not len(repeated) and not offsets:
            return logits
        logits = logits.copy()
        penalty = self.sampling.repetition_penalty or 1.0
        logits[repeated] *= np.where(logits[repeated] > 0, 1 / penalty, penalty)
        logits[list(offsets)] += np.fromiter(offsets.values(), np.float32)
        return logits

    def _candidates(self, weights: Logits) -> NDArray[np.intp] | None:
        """top_k, then top_p, then min_p, as in transformers. None is all."""
        sampling = self.sampling
        candidates = None
        if self.top_k:
            candidates = top_indices(weights, self.top_k)
        if self.top_p < 1:
            candidates = _nucleus(weights, candidates, self.top_p)
        if not sampling.min_p:
            return candidates
        if candidates is None:
            return np.flatnonzero(weights >= sampling.min_p)
        return candidates[weights[candidates] >= sampling.min_p]


def _place_of_share(weights: Logits, share: float) -> int:
    """Where their running sum passes this share of the whole. Its block is found first, as a running sum is slow."""
    blocks = np.cumsum(np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK_TOKENS)), dtype=np.float64)
    wanted = share * blocks[-1]
    block = int(np.searchsorted(blocks, wanted, side="right"))
    start = block * _BLOCK_TOKENS
    sums = np.cumsum(weights[start : start + _BLOCK_TOKENS], dtype=np.float64) + (blocks[block - 1] if block else 0)
    return start + min(int(np.searchsorted(sums, wanted, side="right")), len(sums) - 1)


def _nucleus(weights: Logits, candidates: NDArray[np.intp] | None, top_p: float) -> NDArray[np.intp]:
    if candidates is not None:
        wanted = top_p * float(weights[candidates].sum())
    else:
        wanted = top_p * float(weights.sum())
        candidates = top_indices(weights, _LIKELY_TOKENS)
        if weights[candidates].sum() < wanted:
            candidates = top_indices(weights, len(weights))
    return candidates[: np.searchsorted(np.cumsum(weights[candidates]), wanted) + 1]

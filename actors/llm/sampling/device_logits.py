"""The choice of all of a step's tokens at once, on the device where the logits lie. It follows `Sampler.choose`."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from tandem.actors.llm.sampling.sampler import NEGLIGIBLE_NATS, Logits, Sampler
from tandem.actors.llm.sampling.step_logits import Draw


class DeviceLogits:
    def __init__(self, logits: Tensor) -> None:
        self._logits = logits

    @torch.inference_mode()
    def choose(self, draws: Sequence[Draw]) -> list[int | None]:
        logits = self._logits[self._indices([draw.row for draw in draws])]
        samplers = [draw.sampler for draw in draws]
        self._penalise_repeats(logits, samplers)
        self._add_offsets(logits, samplers)
        if masks := {place: draw.allowed for place, draw in enumerate(draws) if draw.allowed is not None}:
            places = self._indices(list(masks))
            allowed = torch.from_numpy(np.stack(list(masks.values()))).to(logits.device)
            logits[places] = logits[places].where(allowed, -torch.inf)
        highest, tokens = logits.max(dim=1)
        if warm := {place: sampler for place, sampler in enumerate(samplers) if sampler.temperature}:
            places = self._indices(list(warm))
            tokens[places] = self._sampled((logits - highest[:, None])[places], list(warm.values()))
        return [token if token >= 0 else None for token in tokens.where(highest.isfinite(), -1).tolist()]

    def row(self, number: int) -> Logits:
        row: Logits = self._logits[number].cpu().numpy()
        return row

    def _penalise_repeats(self, logits: Tensor, samplers: Sequence[Sampler]) -> None:
        repeated = [sampler.repeated_tokens() for sampler in samplers]
        if any(map(len, repeated)):
            places = self._indices(np.repeat(range(len(samplers)), list(map(len, repeated))))
            tokens = self._indices(np.concatenate(repeated))
            penalties = self._column([sampler.sampling.repetition_penalty or 1.0 for sampler in samplers])[places, 0]
            values = logits[places, tokens]
            logits[places, tokens] = values * torch.where(values > 0, 1 / penalties, penalties)

    def _add_offsets(self, logits: Tensor, samplers: Sequence[Sampler]) -> None:
        entries = [(place, *offset) for place, sampler in enumerate(samplers) for offset in sampler.offsets().items()]
        if entries:
            places, tokens, offsets = zip(*entries, strict=True)
            logits[self._indices(places), self._indices(tokens)] += self._column(offsets)[:, 0]

    def _sampled(self, below_highest: Tensor, samplers: Sequence[Sampler]) -> Tensor:
        nats = below_highest / self._column([sampler.temperature for sampler in samplers])
        weights = nats.exp().where(nats >= -NEGLIGIBLE_NATS, 0)  # the likeliest weighs 1
        tokens = torch.arange(weights.shape[1], device=weights.device).expand_as(weights)
        if any(sampler.ranks_tokens for sampler in samplers):
            ranked = weights.argsort(dim=1, descending=True, stable=True)
            tokens = ranked.where(self._column([sampler.ranks_tokens for sampler in samplers]) > 0, tokens)
            weights = self._of_the_likeliest(weights.gather(1, tokens), samplers)
        weights = weights.where(weights >= self._column([sampler.sampling.min_p or 0.0 for sampler in samplers]), 0)
        sums = weights.cumsum(dim=1)
        wanted = sums[:, -1:] * self._column([sampler.draw() for sampler in samplers])
        # A card sums in parallel, so by rounding its sums may rise over a token of no weight.
        is_candidate = weights > 0
        numbers = torch.arange(weights.shape[1], device=weights.device)
        last = numbers.where(is_candidate, 0).amax(dim=1, keepdim=True)
        places = numbers.where(is_candidate & (sums > wanted), last).amin(dim=1, keepdim=True)
        return tokens.gather(1, places)[:, 0]

    def _of_the_likeliest(self, weights: Tensor, samplers: Sequence[Sampler]) -> Tensor:
        """top_k and then top_p. The rows that have either are in falling order."""
        size = weights.shape[1]
        ranks = torch.arange(size, device=weights.device)
        top_k = self._indices([sampler.top_k or size for sampler in samplers])[:, None]
        weights = weights.where(ranks < top_k, 0)
        sums = weights.cumsum(dim=1)
        top_p = self._column([sampler.top_p for sampler in samplers])
        return weights.where((sums - weights < top_p * sums[:, -1:]) | (ranks == 0) | (top_p == 1), 0)

    def _indices(self, values: ArrayLike) -> Tensor:
        return torch.from_numpy(np.array(values, np.int64)).to(self._logits.device)

    def _column(self, values: ArrayLike) -> Tensor:
        return torch.from_numpy(np.array(values, np.float32)).to(self._logits.device)[:, None]

"""A step's logits, and the choice of its tokens in main memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from tandem.actors.llm.sampling.sampler import Logits, Sampler


@dataclass(frozen=True, slots=True)
class Draw:
    """One sequence's wish for a token."""

    row: int
    sampler: Sampler
    allowed: NDArray[np.bool_] | None


class StepLogits(Protocol):
    def choose(self, draws: Sequence[Draw]) -> list[int | None]:
        """None for a row that the model has not filled with numbers, which must fail only its own chat."""

    def row(self, number: int) -> Logits: ...


class HostLogits:
    def __init__(self, logits: Tensor) -> None:
        self._rows = logits.cpu().numpy()

    def choose(self, draws: Sequence[Draw]) -> list[int | None]:
        return [draw.sampler.choose(self._rows[draw.row], draw.allowed) for draw in draws]

    def row(self, number: int) -> Logits:
        row: Logits = self._rows[number]
        return row

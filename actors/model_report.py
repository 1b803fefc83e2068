"""How a model would run on this machine, and what it needs. Reading one takes no torch."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class ModelReport:
    model: str
    family: str
    device: str
    precision: str
    runner: str
    dialect: str
    tools: Literal["native", "built-in"]
    thinks: bool
    images: bool
    context: int  # in tokens, with the memory that is free now
    trained_context: int
    weights_gib: float
    cache_gib: float
    memory_gib: float  # its whole claim: the weights, the cache and room to compute
    free_gib: float  # less the floor that a load must leave
    fits: bool

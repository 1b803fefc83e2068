"""What the scheduler and the engine need from a model. A state is one sequence's cache, opaque to both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

State = Any


@dataclass(frozen=True, slots=True)
class PlacedImage:
    """An image in a sequence. Its tokens there are negative and come from its digest, so a cache tells it apart."""

    places: Sequence[int]  # of its tokens, rising; text may stand between them
    # Tensors of [len(places), hidden]: the embeddings, then what is added after each of the first layers.
    features: Callable[[], Sequence[Any]]
    grid: tuple[int, int] | None = None  # rows and columns, where positions have two dimensions
    indivisible: bool = False  # its tokens attend to each other, so one step must take them all


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens to append to a state."""

    state: State
    tokens: Sequence[int]
    logit_rows: int  # logits are wanted for this many of the last tokens
    images: Sequence[PlacedImage] = ()  # of the whole sequence
    long_rope: bool = False  # the sequence is past LongRoPE's switch, which changes all its positions
    is_prompt: bool = False  # the kernels may read it in a cheaper arithmetic; such spans come last in a step


class States(Protocol):
    can_rewind: bool  # false for transformers' sliding-window and recurrent caches, which are reusable only whole

    def new_state(self) -> State: ...

    def copy_state(self, state: State, length: int) -> State: ...

    def rewind(self, state: State, length: int) -> None: ...

    def state_bytes(self, length: int) -> int: ...


class Runner(States, Protocol):
    def run(self, spans: Sequence[Span]) -> Any:
        """Advances each state; returns a float tensor [sum of logit_rows, vocabulary], in the spans' order."""

"""What the scheduler and the engine need from a model. A state is one sequence's cache, opaque to both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

State = Any


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens to append to a state."""

    state: State
    tokens: Sequence[int]
    logit_rows: int  # logits are wanted for this many of the last tokens


class States(Protocol):
    can_rewind: bool  # false for sliding-window and recurrent caches, which are reusable only whole

    def new_state(self) -> State: ...

    def copy_state(self, state: State, length: int) -> State: ...

    def rewind(self, state: State, length: int) -> None: ...

    def state_bytes(self, length: int) -> int: ...


class Runner(States, Protocol):
    def run(self, spans: Sequence[Span]) -> Any:
        """Advances each state; returns a float tensor [sum of logit_rows, vocabulary], in the spans' order."""

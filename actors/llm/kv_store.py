"""Where the states of finished sequences wait for the next prompt that begins the same way."""

from dataclasses import dataclass
from typing import Protocol

from tandem.actors.llm.runner import State


@dataclass(eq=False, slots=True)
class Entry:
    tokens: list[int]
    state: State
    # A prompt that shares this much continues the same chat; the rest was only its answer.
    history_length: int
    is_snapshot: bool = False  # of a cache that cannot rewind: it is copied, since a retry will want it again
    long_rope: bool = False


class KvStore(Protocol):
    bytes: int  # of memory, which the scheduler counts against its budget

    def best(self, tokens: list[int], long_rope: bool = False) -> tuple[Entry | None, int]:
        """The entry that saves most work, and how much. One token is always left, to give the next logits."""

    def add(self, entry: Entry) -> None: ...

    def remove(self, entry: Entry) -> None: ...

    def shrink_to(self, budget_bytes: int) -> None: ...

    def extend(self, state: State, tokens: list[int], length: int, long_rope: bool) -> int:
        """Adds what a slower tier has of these tokens to a state that holds `length` of them. Returns how many now."""

    def record(self, state: State, tokens: list[int], start: int, end: int, long_rope: bool) -> None:
        """Tells a slower tier that the state has grown from `start` to `end`."""

"""Where the states of finished sequences wait for the next prompt that begins the same way."""

from typing import Protocol

from tandem.actors.llm.cache.sequence import Entry, Sequence


class KvStore(Protocol):
    bytes: int  # of memory, which the scheduler counts against its budget

    def best(self, sequence: Sequence) -> tuple[Entry | None, int]:
        """The entry that saves most work, and how much."""

    def longest_shared(self, sequence: Sequence) -> int:
        """With any entry, even one that cannot be cut back to there."""

    def add(self, entry: Entry) -> None: ...

    def remove(self, entry: Entry) -> None: ...

    def shrink_to(self, budget_bytes: int) -> None: ...

    def extend(self, sequence: Sequence) -> None:
        """Adds what a slower tier has of its tokens to those that it has computed."""

    def record(self, sequence: Sequence, start: int) -> None:
        """Tells a slower tier that its state has grown from `start`."""

"""The KV store in memory: least recently used out first."""

from collections.abc import Sequence

from tandem.actors.llm.kv_store import Entry
from tandem.actors.llm.runner import State, States

_MAX_ENTRIES = 256


def shared_length(a: Sequence[object], b: Sequence[object], limit: int) -> int:
    """Bisects with slice comparisons, which run at C speed."""
    low, high = 0, min(len(a), len(b), limit)
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def shared_text(a: str, b: str) -> str:
    return a[: shared_length(a, b, len(a))]


class PrefixCache:
    def __init__(self, states: States) -> None:
        self._states = states
        self._entries: list[Entry] = []  # least recently used first
        self.bytes = 0

    def best(self, tokens: list[int], long_rope: bool = False) -> tuple[Entry | None, int]:
        best_entry = None
        best_length = 0
        for entry in self._entries:
            shared = shared_length(entry.tokens, tokens, len(tokens) - 1)
            usable = self._states.can_rewind or shared == len(entry.tokens)
            if usable and entry.long_rope == long_rope and shared and shared >= best_length:
                best_entry, best_length = entry, shared
        return best_entry, best_length

    def add(self, entry: Entry) -> None:
        for twin in [old for old in self._entries if old.tokens == entry.tokens]:
            entry.is_snapshot |= twin.is_snapshot
            self.remove(twin)
        self._entries.append(entry)
        self.bytes += self._states.state_bytes(len(entry.tokens))
        if len(self._entries) > _MAX_ENTRIES:
            self.remove(self._entries[0])

    def remove(self, entry: Entry) -> None:
        self._entries.remove(entry)
        self.bytes -= self._states.state_bytes(len(entry.tokens))

    def shrink_to(self, budget_bytes: int) -> None:
        while self._entries and self.bytes > budget_bytes:
            self.remove(self._entries[0])

    def extend(self, state: State, tokens: list[int], length: int, long_rope: bool) -> int:
        return length

    def record(self, state: State, tokens: list[int], start: int, end: int, long_rope: bool) -> None:
        pass

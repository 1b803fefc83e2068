"""The KV store in memory: least recently used out first."""

from tandem.actors.llm.cache.sequence import Entry, Sequence
from tandem.actors.llm.runners.base import States

_MAX_ENTRIES = 256


class PrefixCache:
    def __init__(self, states: States) -> None:
        self._states = states
        self._entries: list[Entry] = []  # least recently used first
        self.bytes = 0

    def best(self, sequence: Sequence) -> tuple[Entry | None, int]:
        best_entry = None
        best_length = 0
        for entry in self._entries:
            shared = sequence.reusable_length(entry)
            usable = self._states.can_rewind or shared == len(entry.tokens)
            if usable and shared and shared >= best_length:
                best_entry, best_length = entry, shared
        return best_entry, best_length

    def longest_shared(self, sequence: Sequence) -> int:
        return max(map(sequence.reusable_length, self._entries), default=0)

    def add(self, entry: Entry) -> None:
        for twin in [old for old in self._entries if old.tokens == entry.tokens and old.caller == entry.caller]:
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

    def extend(self, sequence: Sequence) -> None:
        pass

    def record(self, sequence: Sequence, start: int) -> None:
        pass

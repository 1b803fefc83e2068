"""The disk tier for a model with recurrent layers, which can go on only from where their state was kept.

Beside the chunks of its attention layers, each snapshot has an ending: its last part of a chunk, and that state.
"""

import hashlib
from itertools import takewhile

from tandem.actors.llm.cache.disk_cache import CHUNK_TOKENS, MIN_KEPT_TOKENS, DiskCache
from tandem.actors.llm.cache.sequence import Entry, Sequence


def _last_chunk(length: int) -> tuple[int, int]:
    """It is empty if the length is whole chunks."""
    return length // CHUNK_TOKENS * CHUNK_TOKENS, -(-length // CHUNK_TOKENS) * CHUNK_TOKENS


def _ending_name(sequence: Sequence | Entry, names: list[str], length: int) -> str:
    start, _ = _last_chunk(length)
    owner = sequence.caller if length > sequence.system_length else None
    parts = [names[start // CHUNK_TOKENS - 1], owner, sequence.tokens[start:length]]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class RecurrentDiskCache(DiskCache):
    def add(self, entry: Entry) -> None:
        """An ending is some tens of megabytes, so a short answer gets none of its own."""
        super().add(entry)
        length = len(entry.tokens)
        if length < MIN_KEPT_TOKENS or not (entry.is_snapshot or length - entry.history_length >= CHUNK_TOKENS):
            return
        names = self._names(entry, length)
        if len(names) == length // CHUNK_TOKENS and not self._folder.has(name := _ending_name(entry, names, length)):
            self._folder.write(name, self._kv_states.read_ending(entry.state, *_last_chunk(length)))

    def extend(self, sequence: Sequence) -> None:
        names = list(takewhile(self._folder.has, self._names(sequence, len(sequence.tokens) - 1)))
        longest = min(len(sequence.tokens), (len(names) + 1) * CHUNK_TOKENS) - 1
        for length in range(longest, max(sequence.computed, MIN_KEPT_TOKENS - 1), -1):
            name = _ending_name(sequence, names, length)
            if self._folder.has(name) and self._resume(sequence, names[: length // CHUNK_TOKENS], name, length):
                return

    def _resume(self, sequence: Sequence, names: list[str], name: str, length: int) -> bool:
        """On a copy, since chunks without their ending are of no use."""
        start, end = _last_chunk(length)
        state = self._kv_states.copy_state(sequence.state, sequence.computed)
        ending = self._folder.read(name)
        self._read_chunks(sequence, state, names)
        if ending is None or state.length < start:
            return False
        self._kv_states.reserve(state, end)
        self._kv_states.write_ending(state, start, end, ending)
        self._kv_states.rewind(state, length)
        sequence.state, sequence.computed = state, length
        self._folder.touch([*names, name])
        return True

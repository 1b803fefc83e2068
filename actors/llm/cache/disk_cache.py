"""The KV store with a tier on disk.

A prompt is kept in chunks, each named by a hash of the model and of all tokens up to its end. So chats share the files
of a common beginning, and a chat that grows only adds files. Past the system prompt, the hash takes in the caller too.
A chunk is copied as soon as it is computed, since the state may be rewound or handed on before the disk has it.
"""

import hashlib
from itertools import takewhile

from tandem.actors.llm.cache.disk_folder import DiskFolder
from tandem.actors.llm.cache.prefix_cache import PrefixCache
from tandem.actors.llm.cache.sequence import Entry, Sequence
from tandem.actors.llm.runners.kv_states import KvState, KvStates

CHUNK_TOKENS = 64
MIN_KEPT_TOKENS = 256  # a shorter chat is soon read again, and not worth the disk's wear
_CAUGHT_UP_CHUNKS = MIN_KEPT_TOKENS // CHUNK_TOKENS  # in one step, of earlier ones that the disk lacks


class DiskCache(PrefixCache):
    def __init__(self, states: KvStates, folder: DiskFolder, model_identity: str) -> None:
        super().__init__(states)
        self._kv_states = states
        self._folder = folder
        self._identity = model_identity
        self._chunk_bytes = states.token_bytes * CHUNK_TOKENS

    def extend(self, sequence: Sequence) -> None:
        names = self._names(sequence, len(sequence.tokens) - 1)
        self._read_chunks(sequence, sequence.state, names)
        sequence.computed = sequence.state.length
        self._folder.touch(names[: sequence.computed // CHUNK_TOKENS])

    def _read_chunks(self, sequence: Sequence, state: KvState, names: list[str]) -> None:
        """Those past what the sequence has computed, up to the first that is missing."""
        first = sequence.computed // CHUNK_TOKENS
        stored = list(takewhile(self._folder.has, names[first:]))
        if stored:
            self._kv_states.reserve(state, (first + len(stored)) * CHUNK_TOKENS)
        for number, name in enumerate(stored, first):
            chunk = self._folder.read(name)
            if chunk is None or len(chunk) != self._chunk_bytes:
                break
            self._kv_states.write_chunk(state, number * CHUNK_TOKENS, (number + 1) * CHUNK_TOKENS, chunk)

    def record(self, sequence: Sequence, start: int) -> None:
        new_chunks = sequence.computed // CHUNK_TOKENS - start // CHUNK_TOKENS
        if not new_chunks or sequence.computed < MIN_KEPT_TOKENS:
            return
        names = self._names(sequence, sequence.computed)
        missing = [number for number, name in enumerate(names) if not self._folder.has(name)]
        for number in missing[: new_chunks + _CAUGHT_UP_CHUNKS]:
            if not self._folder.has_room_for(self._chunk_bytes):
                break
            fetch = self._kv_states.copy_chunk(sequence.state, number * CHUNK_TOKENS, (number + 1) * CHUNK_TOKENS)
            self._folder.write_fetched(names[number], self._chunk_bytes, fetch)
        self._folder.touch(names)

    def _names(self, sequence: Sequence | Entry, length: int) -> list[str]:
        """Of the whole chunks within this length, as far as the budget could hold them."""
        count = min(length // CHUNK_TOKENS, self._folder.usable_bytes // self._chunk_bytes)
        digest = hashlib.sha256(repr([self._identity, sequence.long_rope]).encode())
        names = []
        for end in range(CHUNK_TOKENS, (count + 1) * CHUNK_TOKENS, CHUNK_TOKENS):
            owner = sequence.caller if end > sequence.system_length else None
            digest.update(repr([owner, sequence.tokens[end - CHUNK_TOKENS : end]]).encode())
            names.append(digest.hexdigest())
        return names

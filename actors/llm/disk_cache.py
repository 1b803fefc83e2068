"""The KV store with a tier on disk.

A prompt is kept in chunks, each named by a hash of the model and of all tokens up to its end. So chats share the files
of a common beginning, and a chat that grows only adds files. A chunk is copied as soon as it is computed, since the
state may be rewound or handed on before the disk has it.
"""

import hashlib
from itertools import takewhile

from tandem.actors.llm.disk_folder import DiskFolder
from tandem.actors.llm.kv_states import PagedStates
from tandem.actors.llm.prefix_cache import PrefixCache
from tandem.actors.llm.runner import State

CHUNK_TOKENS = 64
MIN_KEPT_TOKENS = 256  # a shorter chat is soon read again, and not worth the disk's wear
_CAUGHT_UP_CHUNKS = MIN_KEPT_TOKENS // CHUNK_TOKENS  # in one step, of earlier ones that the disk lacks


class DiskCache(PrefixCache):
    def __init__(self, states: PagedStates, folder: DiskFolder, model_identity: str) -> None:
        super().__init__(states)
        self._paged = states
        self._folder = folder
        self._identity = model_identity
        self._chunk_bytes = states.token_bytes * CHUNK_TOKENS

    def extend(self, state: State, tokens: list[int], length: int, long_rope: bool) -> int:
        names = self._names(tokens, len(tokens) - 1, long_rope)
        first = length // CHUNK_TOKENS
        stored = list(takewhile(self._folder.has, names[first:]))
        if stored:
            self._paged.reserve(state, (first + len(stored)) * CHUNK_TOKENS)
        for number, name in enumerate(stored, first):
            chunk = self._folder.read(name)
            if chunk is None or len(chunk) != self._chunk_bytes:
                break
            length = (number + 1) * CHUNK_TOKENS
            self._paged.write_chunk(state, length - CHUNK_TOKENS, length, chunk)
        self._folder.touch(names[: length // CHUNK_TOKENS])
        return length

    def record(self, state: State, tokens: list[int], start: int, end: int, long_rope: bool) -> None:
        new_chunks = end // CHUNK_TOKENS - start // CHUNK_TOKENS
        if not new_chunks or end < MIN_KEPT_TOKENS:
            return
        names = self._names(tokens, end, long_rope)
        missing = [number for number, name in enumerate(names) if not self._folder.has(name)]
        for number in missing[: new_chunks + _CAUGHT_UP_CHUNKS]:
            first = number * CHUNK_TOKENS
            self._folder.write(names[number], self._paged.read_chunk(state, first, first + CHUNK_TOKENS))
        self._folder.touch(names)

    def _names(self, tokens: list[int], length: int, long_rope: bool) -> list[str]:
        """Of the whole chunks within this length, as far as the budget could hold them."""
        count = min(length // CHUNK_TOKENS, self._folder.usable_bytes // self._chunk_bytes)
        digest = hashlib.sha256(repr([self._identity, long_rope]).encode())
        names = []
        for start in range(0, count * CHUNK_TOKENS, CHUNK_TOKENS):
            digest.update(repr(tokens[start : start + CHUNK_TOKENS]).encode())
            names.append(digest.hexdigest())
        return names

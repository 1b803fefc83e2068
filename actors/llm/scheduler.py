"""Decides which tokens of which sequences go into the next step, within a memory budget."""

from dataclasses import dataclass

from tandem.actors.llm.kv_store import Entry, KvStore
from tandem.actors.llm.prefix_cache import PrefixCache, shared_length
from tandem.actors.llm.runner import State, States


@dataclass(eq=False, slots=True)
class Sequence:
    id: str
    tokens: list[int]  # the prompt, then the answer so far
    history_length: int  # the prompt without the opening of the answer: the next turn begins with this much
    state: State = None
    computed: int = 0  # tokens in the state
    cached: int | None = None  # of those, how many it started with

    @property
    def pending(self) -> int:
        return len(self.tokens) - self.computed


class Scheduler:
    def __init__(
        self, states: States, *, budget_bytes: int, batch_size: int, chunk_tokens: int, store: KvStore | None = None
    ) -> None:
        self._states = states
        self._store = store or PrefixCache(states)
        self._batch_size = batch_size
        self._chunk_tokens = chunk_tokens
        self.budget_bytes = budget_bytes
        self.waiting: list[Sequence] = []
        self.running: list[Sequence] = []  # oldest first

    @property
    def used_bytes(self) -> int:
        running = sum(self._states.state_bytes(sequence.computed) for sequence in self.running)
        return running + self._store.bytes

    def add(self, sequence: Sequence) -> None:
        self.waiting.append(sequence)

    def schedule(self) -> list[tuple[Sequence, int]]:
        """Every decoding sequence gets its token; prompts share one chunk."""
        while self._running_bytes() > self.budget_bytes and len(self.running) > 1:
            self._preempt(self.running[-1])
        self._admit()
        self._store.shrink_to(self.budget_bytes - self._running_bytes())

        batch = [(sequence, 1) for sequence in self.running if sequence.pending == 1]
        room = self._chunk_tokens
        for sequence in self._prefill_order():
            count = min(sequence.pending, room)
            if not self._states.can_rewind and sequence.computed < sequence.history_length:
                count = min(count, sequence.history_length - sequence.computed)  # to stop where a copy is kept
            if count:
                batch.append((sequence, count))
                room -= count
        return batch

    def advance(self, sequence: Sequence, count: int) -> None:
        sequence.computed += count
        # The answer may come back altered, and this cache cannot be cut back to before it.
        if not self._states.can_rewind and sequence.computed == sequence.history_length:
            copy = self._states.copy_state(sequence.state, sequence.computed)
            self._store.add(Entry(sequence.tokens[: sequence.computed], copy, sequence.computed))

    def finish(self, sequence: Sequence, *, keep_cache: bool = True) -> None:
        if sequence in self.waiting:
            self.waiting.remove(sequence)
            return
        self.running.remove(sequence)
        if keep_cache and sequence.computed:
            history_length = min(sequence.history_length, sequence.computed)
            self._store.add(Entry(sequence.tokens[: sequence.computed], sequence.state, history_length))
        sequence.state = None

    def _running_bytes(self) -> int:
        return sum(self._states.state_bytes(len(sequence.tokens)) for sequence in self.running)

    def _prefill_order(self) -> list[Sequence]:
        """Short prompts go first, in up to half the chunk, so that neither they nor a long one starve."""
        short: list[Sequence] = []
        rest: list[Sequence] = []
        room = self._chunk_tokens // 2
        for sequence in self.running:
            if 1 < sequence.pending <= room:
                short.append(sequence)
                room -= sequence.pending
            elif sequence.pending > 1:
                rest.append(sequence)
        return short + rest

    def _preempt(self, sequence: Sequence) -> None:
        self.finish(sequence)
        sequence.computed = 0
        self.waiting.insert(0, sequence)

    def _admit(self) -> None:
        for sequence in list(self.waiting):
            need = self._states.state_bytes(len(sequence.tokens))
            room = self.budget_bytes - self._running_bytes() - need
            if self.running and (room < 0 or len(self.running) == self._batch_size):
                return
            if self._would_repeat_work(sequence):
                continue
            sequence.state, sequence.computed = self._start(sequence.tokens, room)
            self.waiting.remove(sequence)  # only now, so that one that cannot start can still be failed
            if sequence.cached is None:
                sequence.cached = sequence.computed
            self.running.append(sequence)

    def _would_repeat_work(self, sequence: Sequence) -> bool:
        """Agents that start together share a long system prompt: the first reads it and the others copy."""
        return self._states.can_rewind and any(
            shared_length(other.tokens, sequence.tokens, len(sequence.tokens) - 1) - other.computed
            > self._chunk_tokens // 4
            for other in self.running
        )

    def _start(self, tokens: list[int], room: int) -> tuple[State, int]:
        """`room` is what the cache may keep once this sequence is in."""
        entry, shared = self._store.best(tokens)
        if self._states.can_rewind and self.running:
            lengths = {s: shared_length(s.tokens, tokens, min(s.computed, len(tokens) - 1)) for s in self.running}
            source = max(lengths, key=lengths.__getitem__)
            if lengths[source] > shared:
                self._store.shrink_to(room)
                return self._states.copy_state(source.state, lengths[source]), lengths[source]
        if entry is None:
            return self._states.new_state(), 0
        self._store.remove(entry)
        continues_it = shared >= entry.history_length
        if continues_it or self._states.state_bytes(len(entry.tokens)) > room:
            self._states.rewind(entry.state, shared)
            return entry.state, shared
        self._store.add(entry)  # another chat with the same beginning: it keeps its own
        self._store.shrink_to(room)
        return self._states.copy_state(entry.state, shared), shared

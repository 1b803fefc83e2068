"""Decides which tokens of which sequences go into the next step, within a memory budget."""

from tandem.actors.llm.cache.kv_store import KvStore
from tandem.actors.llm.cache.prefix_cache import PrefixCache
from tandem.actors.llm.cache.sequence import Sequence
from tandem.actors.llm.runners.base import State, States

_MIN_FORK_TOKENS = 64  # that a further snapshot must save


class Scheduler:
    def __init__(
        self,
        states: States,
        *,
        budget_bytes: int,
        batch_size: int,
        chunk_tokens: int,
        lone_chunk_tokens: int = 0,
        store: KvStore | None = None,
        long_rope_switch: int | None = None,
    ) -> None:
        self._states = states
        self._store = store or PrefixCache(states)
        self._batch_size = batch_size
        self._chunk_tokens = chunk_tokens
        self._lone_chunk_tokens = max(chunk_tokens, lone_chunk_tokens)  # for a sequence that holds up no other
        self._long_rope_switch = long_rope_switch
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
        for sequence in list(self.running):
            if self._is_past_switch(sequence) and not sequence.long_rope:
                self._preempt(sequence)  # its keys were turned at the other frequencies
        while self._running_bytes() > self.budget_bytes and len(self.running) > 1:
            self._preempt(self.running[-1])
        self._admit()
        self._store.shrink_to(self.budget_bytes - self._running_bytes())

        batch = [(sequence, 1) for sequence in self.running if sequence.pending == 1]
        room = self._lone_chunk_tokens if len(self.running) == 1 else self._chunk_tokens
        for sequence in self._prefill_order():
            if room > 0:
                count = self._chunk_of(sequence, room)
                batch.append((sequence, count))
                room -= count
        return batch

    def make_room_for_drafts(self, tokens: int) -> bool:
        """Whether each running sequence may grow by this many more in the next step."""
        need = sum(self._states.state_bytes(len(sequence.tokens) + tokens) for sequence in self.running)
        if need > self.budget_bytes:
            return False
        self._store.shrink_to(self.budget_bytes - need)
        return True

    def advance(self, sequence: Sequence, count: int) -> None:
        start = sequence.computed
        sequence.computed += count
        self._store.record(sequence, start)
        if not self._states.can_rewind and sequence.computed in sequence.snapshot_lengths:
            snapshot = sequence.entry(self._states.copy_state(sequence.state, sequence.computed))
            snapshot.is_snapshot = True
            self._store.add(snapshot)
            self._store.shrink_to(self.budget_bytes - self._running_bytes())

    def finish(self, sequence: Sequence, *, keep_cache: bool = True) -> None:
        if sequence in self.waiting:
            self.waiting.remove(sequence)
            return
        self.running.remove(sequence)
        if keep_cache and sequence.computed:
            self._store.add(sequence.entry(sequence.state))
        sequence.state = None

    def _chunk_of(self, sequence: Sequence, room: int) -> int:
        end = sequence.computed + min(sequence.pending, room)
        for image in sequence.images:
            if image.indivisible and image.places[0] < end <= image.places[-1]:
                end = image.places[-1] + 1
        if not self._states.can_rewind:
            end = min([end, *(length for length in sequence.snapshot_lengths if length > sequence.computed)])
        return end - sequence.computed

    def _is_past_switch(self, sequence: Sequence) -> bool:
        return self._long_rope_switch is not None and len(sequence.tokens) > self._long_rope_switch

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
            sequence.long_rope = self._is_past_switch(sequence)
            if self._would_repeat_work(sequence):
                continue
            shared = 0 if self._states.can_rewind else self._store.longest_shared(sequence)
            sequence.state, sequence.computed = self._start(sequence, room)
            self._store.shrink_to(room)
            self._store.extend(sequence)
            if shared - sequence.computed >= _MIN_FORK_TOKENS:
                sequence.fork_length = shared
            self.waiting.remove(sequence)  # only now, so that one that cannot start can still be failed
            if sequence.cached is None:
                sequence.cached = sequence.computed
            self.running.append(sequence)

    def _would_repeat_work(self, sequence: Sequence) -> bool:
        """Agents that start together share a long system prompt: the first reads it and the others copy."""
        for other in self.running:
            shared = sequence.reusable_length(other)
            if not self._states.can_rewind:
                shared = max((length for length in other.snapshot_lengths if length <= shared), default=0)
            if shared - other.computed > self._chunk_tokens // 4:
                return True
        return False

    def _start(self, sequence: Sequence, room: int) -> tuple[State, int]:
        """`room` is what the store may keep once this sequence is in."""
        entry, shared = self._store.best(sequence)
        if self._states.can_rewind and self.running:
            lengths = {other: min(sequence.reusable_length(other), other.computed) for other in self.running}
            source = max(lengths, key=lengths.__getitem__)
            if lengths[source] > shared:
                self._store.shrink_to(room)
                return self._states.copy_state(source.state, lengths[source]), lengths[source]
        if entry is None:
            return self._states.new_state(), 0
        self._store.remove(entry)
        continues_it = shared >= entry.history_length and not entry.is_snapshot
        if continues_it or self._states.state_bytes(len(entry.tokens)) > room:
            self._states.rewind(entry.state, shared)
            return entry.state, shared
        self._store.add(entry)  # another chat with the same beginning: it keeps its own
        self._store.shrink_to(room)
        return self._states.copy_state(entry.state, shared), shared

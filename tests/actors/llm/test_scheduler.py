"""The scheduler alone. A state is the list of tokens in it, and a token takes a byte."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.llm.cache.prefix_cache import PrefixCache
from tandem.actors.llm.cache.sequence import Entry, Sequence
from tandem.actors.llm.engine.scheduler import Scheduler


class ListStates:
    def __init__(self, can_rewind=True):
        self.can_rewind = can_rewind

    def new_state(self):
        return []

    def copy_state(self, state, length):
        assert self.can_rewind or length == len(state)
        return state[:length]

    def rewind(self, state, length):
        assert self.can_rewind or length == len(state)
        del state[length:]

    def state_bytes(self, length):
        return length


def scheduler_with(states=None, budget_bytes=1000, batch_size=4, chunk_tokens=16, **options):
    states = states or ListStates()
    return Scheduler(states, budget_bytes=budget_bytes, batch_size=batch_size, chunk_tokens=chunk_tokens, **options)


def added(scheduler, tokens, **fields):
    sequence = Sequence(str(tokens), list(tokens), history_length=len(tokens) - 1, **fields)
    scheduler.add(sequence)
    return sequence


def step(scheduler):
    batch = scheduler.schedule()
    for sequence, count in batch:
        assert sequence.state == sequence.tokens[: sequence.computed]
        sequence.state += sequence.tokens[sequence.computed : sequence.computed + count]
        scheduler.advance(sequence, count)
        if not sequence.pending:
            sequence.tokens.append(-1)
    return batch


def answered(scheduler, tokens, **fields):
    sequence = added(scheduler, tokens, **fields)
    while len(sequence.tokens) < len(tokens) + 2:
        step(scheduler)
    scheduler.finish(sequence)
    return sequence


def test_a_long_prompt_holds_up_neither_a_decode_nor_a_short_prompt():
    scheduler = scheduler_with()
    decoding = added(scheduler, [1, 2])
    step(scheduler)
    long, short = added(scheduler, range(100, 200)), added(scheduler, [3, 4, 5])
    assert step(scheduler) == [(decoding, 1), (short, 3), (long, 13)]


def test_past_the_batch_size_a_sequence_waits():
    scheduler = scheduler_with(batch_size=1)
    first, second = added(scheduler, [1, 2]), added(scheduler, [3, 4])
    assert step(scheduler) == [(first, 2)]
    scheduler.finish(first)
    assert step(scheduler) == [(second, 2)]


def test_past_the_budget_the_newest_is_preempted_and_comes_back():
    scheduler = scheduler_with(budget_bytes=12)
    old, new = added(scheduler, [1, 2, 3]), added(scheduler, [4, 5, 6])
    for _ in range(5):
        step(scheduler)
    assert (scheduler.running, scheduler.waiting) == ([old], [new])
    scheduler.finish(old)
    assert [sequence for sequence, _ in step(scheduler)] == [new]


def test_chats_that_start_together_read_their_system_prompt_once():
    scheduler = scheduler_with()
    sequences = [added(scheduler, [*range(60), own, own]) for own in (100, 200, 300)]
    read = sum(count for _ in range(6) for _, count in step(scheduler))
    assert all(sequence.tokens[-1] == -1 for sequence in sequences)
    assert read < 80


def test_it_uses_the_store_that_it_is_handed():
    states = ListStates()
    store = PrefixCache(states)
    store.add(Entry([1, 2, 3], [1, 2, 3], 3))
    assert answered(scheduler_with(states, store=store), [1, 2, 3, 4, 5]).cached == 3
    assert store.best(Sequence("", [1, 2, 3, 4, 5, 6], 5))[1] == 5


@given(st.booleans(), st.lists(st.lists(st.integers(0, 1), min_size=2, max_size=20), min_size=1, max_size=8))
def test_every_sequence_finishes_on_its_own_tokens_within_the_budget(can_rewind, prompts):
    scheduler = scheduler_with(ListStates(can_rewind), budget_bytes=40, chunk_tokens=8)
    ends = {added(scheduler, prompt): len(prompt) + 6 for prompt in prompts}
    for _ in range(400):
        for sequence, _ in step(scheduler):
            if len(sequence.tokens) == ends[sequence]:
                scheduler.finish(sequence)
        scheduler.schedule()
        assert scheduler.used_bytes <= 40
    assert (scheduler.running, scheduler.waiting) == ([], [])


@pytest.mark.parametrize("can_rewind", [True, False])
def test_callers_share_a_system_prompt_and_nothing_after_it(can_rewind):
    scheduler = scheduler_with(ListStates(can_rewind))
    tokens = list(range(60))
    answered(scheduler, tokens, system_length=20, caller="a")
    assert answered(scheduler, tokens, system_length=20, caller="b").cached == 20
    assert answered(scheduler, tokens, system_length=55, caller="c").cached == 20  # a guess in a system prompt
    assert answered(scheduler, tokens, system_length=20, caller="a").cached == 59


def test_nor_do_callers_share_a_chat_that_is_still_running():
    scheduler = scheduler_with(chunk_tokens=100)
    added(scheduler, range(60), system_length=20, caller="a")
    step(scheduler)
    assert answered(scheduler, list(range(60)), system_length=20, caller="b").cached == 20

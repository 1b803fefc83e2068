import asyncio
import time
from collections import Counter
from itertools import count
from unittest.mock import AsyncMock, Mock

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tandem.actors.messages.decider import Job
from tandem.api.devices.device import Device
from tandem.api.devices.windows import Deliver, Drop, Expire, Start, StartSlice, Ticket, WindowScheduler


class Windows(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scheduler, self.now, self.ids = WindowScheduler(), 0.0, count(1)
        self.tickets, self.replies, self.left = {}, Counter(), set()
        self.planning, self.arrived, self.completing, self.slices = set(), {}, set(), {}

    def carry_out(self, commands):
        for command in commands:
            match command:
                case Start(chat):
                    del self.arrived[chat]
                    self.completing.add(chat)
                case StartSlice(job):
                    assert job not in self.slices
                    self.slices[job] = self.tickets[job].window
                case Deliver(ticket) | Expire(ticket):
                    assert ticket not in self.left
                    self.replies[ticket] += 1
                case Drop(job):
                    assert job not in self.slices

    @rule(
        window=st.sampled_from(["idle", "in_decode", "any"]),
        wait=st.floats(0.01, 5),
        urgent=st.booleans(),
        batch=st.sampled_from([None, 1]),
    )
    def ask(self, window, wait, urgent, batch):
        ticket = Ticket(next(self.ids), window, self.now + wait, urgent=urgent, batch=batch)
        self.tickets[ticket.id] = ticket
        self.carry_out(self.scheduler.ask(ticket, self.now))

    @precondition(lambda self: self.tickets)
    @rule(data=st.data())
    def caller_leaves(self, data):
        ticket = data.draw(st.sampled_from(sorted(self.tickets)))
        self.left.add(ticket)
        self.carry_out(self.scheduler.withdraw(ticket, self.now))

    @rule()
    def chat_comes(self):
        self.planning.add(chat := next(self.ids))
        self.carry_out(self.scheduler.chat_expected(chat, self.now))

    @precondition(lambda self: self.planning)
    @rule()
    def completion_arrives(self):
        self.arrived[chat := self.planning.pop()] = [job for job, window in self.slices.items() if window != "any"]
        self.carry_out(self.scheduler.completion_arrived(chat, self.now))

    @precondition(lambda self: self.planning or self.arrived or self.completing)
    @rule(data=st.data())
    def chat_ends_or_its_reasoner_dies(self, data):
        chat = data.draw(st.sampled_from(sorted({*self.planning, *self.arrived, *self.completing})))
        self.planning.discard(chat), self.arrived.pop(chat, None), self.completing.discard(chat)
        self.carry_out(self.scheduler.chat_ended(chat, self.now))

    @precondition(lambda self: self.slices)
    @rule(data=st.data(), finished=st.booleans())
    def slice_ends_or_its_decider_dies(self, data, finished):
        self.end_slice(data.draw(st.sampled_from(sorted(self.slices))), finished)

    def end_slice(self, job, finished):
        waiting = [chat for chat, jobs in self.arrived.items() if job in jobs]
        del self.slices[job]
        self.carry_out(self.scheduler.slice_ended(job, self.now, finished=finished, took_s=0.03))
        assert self.completing.issuperset(waiting), "a completion waits for one slice at most"

    @rule(seconds=st.floats(0, 2))
    def time_passes(self, seconds):
        self.now += seconds
        self.carry_out(self.scheduler.tick(self.now))

    @invariant()
    def holds(self):
        assert not (self.completing and "idle" in self.slices.values())
        assert sum(window != "any" for window in self.slices.values()) <= 1
        assert all(self.arrived.values()), "with no slice running, a completion starts at once"
        assert all(replies == 1 for replies in self.replies.values())

    def teardown(self):
        while self.slices or (due := self.scheduler.next_tick_s(self.now)) is not None:
            self.end_slice(min(self.slices), True) if self.slices else self.time_passes(due - self.now + 1e-6)
        assert set(self.tickets) - self.left <= set(self.replies)


TestWindows = Windows.TestCase


def granted(commands):
    return [command.tickets for command in commands if isinstance(command, StartSlice)]


def test_routing_goes_first_then_the_earliest_deadline_and_alike_questions_share_a_forward():
    scheduler = WindowScheduler()
    scheduler.ask(Ticket(1, "idle", 50), 0)
    for ticket in (
        Ticket(2, "idle", 9, batch="q"),
        Ticket(3, "idle", 5, batch="q"),
        Ticket(4, "in_decode", 99, urgent=True),
    ):
        scheduler.ask(ticket, 0)
    order = [granted(scheduler.slice_ended(job, 1, finished=job != 1, took_s=0.03)) for job in (1, 4, 3)]
    assert order == [[(4,)], [(3, 2)], [(1,)]]


def test_in_decode_keeps_to_its_share_and_routing_is_not_held_by_it():
    scheduler = WindowScheduler(share=0.1)
    scheduler.completion_arrived(9, 0)
    assert granted(scheduler.ask(Ticket(1, "in_decode", 50), 0)) == [(1,)]
    assert granted(scheduler.slice_ended(1, 0.1, finished=False, took_s=0.1) + scheduler.tick(0.99)) == []
    assert granted(scheduler.ask(Ticket(2, "in_decode", 50, urgent=True), 0.99)) == [(2,)]
    assert granted(scheduler.slice_ended(2, 1.01, finished=True, took_s=0.02)) == [(1,)]


def test_an_embedding_is_answered_while_a_chat_holds_the_device():
    async def embedded():
        device, decider = Device(list, Mock(), Mock()), Mock(ask=AsyncMock(return_value=("vector",)))
        limits = {"window": "idle", "deadline_s": time.monotonic() + 5, "preemptible": True, "urgent": False}
        with device.chat() as chat:
            await device.complete(chat)
            return await device.decide("minilm", decider, Job(("text",), (), embed=True), **limits)

    assert asyncio.run(embedded()) == ("vector",)

"""The window scheduler of one device: events in, commands out, time passed in.

One slice runs at a time. A completion waits for the slice that is running, and for nothing else.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

Window = Literal["idle", "in_decode", "any"]

SLICE_MS = 30.0
MAX_BATCH_CHARS = 1_200  # beyond this, a batch is no faster on a CPU, and its slices get longer


@dataclass(frozen=True, slots=True)
class Ticket:
    """A question that wants the device."""

    id: int
    window: Window
    deadline_s: float
    preemptible: bool = True
    urgent: bool = False  # a chat is waiting for the answer
    batch: Hashable = None  # tickets with the same value can share a forward
    chars: int = 0


@dataclass(frozen=True, slots=True)
class Start:
    """The completion may go to the reasoner."""

    chat: int


@dataclass(frozen=True, slots=True)
class StartSlice:
    """Run a slice, and report with `slice_ended` however it goes."""

    job: int
    tickets: tuple[int, ...]  # whose texts the job holds, in order
    first: bool
    budget_ms: float | None
    between_steps: bool  # a completion is decoding


@dataclass(frozen=True, slots=True)
class Deliver:
    """Hand the ticket its job's result, or its job's error."""

    ticket: int


@dataclass(frozen=True, slots=True)
class Expire:
    ticket: int


@dataclass(frozen=True, slots=True)
class Drop:
    """Nobody wants the paused job any more."""

    job: int


Command = Start | StartSlice | Deliver | Expire | Drop


@dataclass(slots=True)
class _JobState:
    lead: Ticket
    tickets: tuple[int, ...]
    wanted_by: dict[int, Ticket] = field(default_factory=dict)
    started: bool = False

    def precedence(self) -> tuple[bool, float, int]:
        deadline_s = min(ticket.deadline_s for ticket in self.wanted_by.values())
        return not self.lead.urgent, deadline_s, self.lead.id


def _can_share_a_forward(one: Ticket, other: Ticket) -> bool:
    return (
        one.batch == other.batch
        and one.window == other.window
        and one.preemptible == other.preemptible
        and one.urgent == other.urgent
    )


class WindowScheduler:
    def __init__(self, share: float = 0.1) -> None:
        self.share = share  # of the time, for in_decode slices while a completion runs
        self._jobs: dict[int, _JobState] = {}
        self._running: int | None = None
        self._running_beside: set[int] = set()  # jobs of the `any` window
        self._planning: set[int] = set()  # chats that will soon be completions
        self._arrived: list[int] = []  # completions that wait for the running slice
        self._completions: set[int] = set()
        self._share_due_s = 0.0

    @property
    def waiting(self) -> int:
        return sum(len(job.wanted_by) for job in self._jobs.values())

    def chat_expected(self, chat: int, now_s: float) -> list[Command]:
        self._planning.add(chat)
        return self.tick(now_s)

    def completion_arrived(self, chat: int, now_s: float) -> list[Command]:
        self._planning.discard(chat)
        self._arrived.append(chat)
        return self.tick(now_s)

    def chat_ended(self, chat: int, now_s: float) -> list[Command]:
        self._planning.discard(chat)
        self._completions.discard(chat)
        if chat in self._arrived:
            self._arrived.remove(chat)
        return self.tick(now_s)

    def ask(self, ticket: Ticket, now_s: float) -> list[Command]:
        self._jobs[ticket.id] = _JobState(ticket, (ticket.id,), {ticket.id: ticket})
        return self.tick(now_s)

    def withdraw(self, ticket: int, now_s: float) -> list[Command]:
        for job in self._jobs.values():
            job.wanted_by.pop(ticket, None)
        return self.tick(now_s)

    def slice_ended(self, job_id: int, now_s: float, *, finished: bool, took_s: float) -> list[Command]:
        """A slice that failed has finished its job."""
        if job_id == self._running:
            self._running = None
            if self._completions and not self._jobs[job_id].lead.urgent:
                self._share_due_s = now_s + took_s * (1 - self.share) / self.share
        self._running_beside.discard(job_id)
        commands: list[Command] = []
        if finished:
            commands += map(Deliver, self._jobs.pop(job_id).wanted_by)
        return commands + self.tick(now_s)

    def tick(self, now_s: float) -> list[Command]:
        commands = self._expire(now_s)
        for job in list(self._jobs.values()):
            if job.lead.window == "any" and job.lead.id not in self._running_beside:
                self._running_beside.add(job.lead.id)
                commands.append(self._start_slice(job))
        if self._running is None:
            commands += map(Start, self._arrived)
            self._completions.update(self._arrived)
            self._arrived.clear()
            if allowed := [job for job in self._jobs.values() if self._may_run(job.lead, now_s)]:
                job = min(allowed, key=_JobState.precedence)
                self._gather(job)
                self._running = job.lead.id
                commands.append(self._start_slice(job))
        return commands

    def next_tick_s(self, now_s: float) -> float | None:
        times = [ticket.deadline_s for job in self._jobs.values() for ticket in job.wanted_by.values()]
        if times and self._share_due_s > now_s:
            times.append(self._share_due_s)
        return min(times, default=None)

    def _expire(self, now_s: float) -> list[Command]:
        commands: list[Command] = []
        for job_id, job in list(self._jobs.items()):
            expired = [ticket for ticket in job.wanted_by.values() if ticket.deadline_s <= now_s]
            for ticket in expired:
                del job.wanted_by[ticket.id]
                commands.append(Expire(ticket.id))
            if not job.wanted_by and job_id != self._running and job_id not in self._running_beside:
                del self._jobs[job_id]
                if job.started:
                    commands.append(Drop(job_id))
        return commands

    def _may_run(self, ticket: Ticket, now_s: float) -> bool:
        """Routing is a part of its own chat's work, so the share does not hold it back."""
        if ticket.window == "any":
            return False
        if self._completions:
            return ticket.window == "in_decode" and (ticket.urgent or now_s >= self._share_due_s)
        return ticket.urgent or not self._planning

    def _gather(self, job: _JobState) -> None:
        lead = job.lead
        if job.started or lead.batch is None:
            return
        chars = lead.chars
        for other in sorted(self._jobs.values(), key=lambda other: other.lead.deadline_s):
            ticket = other.lead
            if other is job or other.started or not _can_share_a_forward(ticket, lead):
                continue
            if chars + ticket.chars <= MAX_BATCH_CHARS:
                chars += ticket.chars
                job.tickets += (ticket.id,)
                job.wanted_by[ticket.id] = ticket
                del self._jobs[ticket.id]

    def _start_slice(self, job: _JobState) -> StartSlice:
        first = not job.started
        job.started = True
        budget_ms = SLICE_MS if job.lead.preemptible else None
        between_steps = bool(self._completions) and job.lead.window != "any"
        return StartSlice(job.lead.id, job.tickets, first, budget_ms, between_steps)

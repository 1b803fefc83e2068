"""Feeds one device's window scheduler, and carries out its commands."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tandem.actors.actor import Address, in_background
from tandem.actors.errors import ActorLostError, BusyError, FailedError, TandemError
from tandem.actors.messages.decider import Answers, DropJob, Job, RunSlice, as_string
from tandem.actors.messages.llm import Hold, Resume
from tandem.api.activity import Activity
from tandem.api.devices import windows
from tandem.api.devices.windows import Command, StartSlice, Ticket, Window, WindowScheduler
from tandem.api.metrics import Metrics

log = logging.getLogger(__name__)

MAX_WAITING = 256

_MAX_SLICE_S = 10.0  # a decider that says nothing for this long has hung, and must not hold up chats
_MAX_FORWARD_S = 120.0
_GAP_WAIT_URGENT_S = 0.15  # longer than a decode step; a prefill chunk is not waited for
_GAP_WAIT_S = 0.5
_last_id = time.time_ns()  # from the clock, so that ids keep rising across a restart of this actor


def new_id() -> int:
    global _last_id
    _last_id += 1
    return _last_id


@dataclass(frozen=True, slots=True)
class _Asked:
    ticket: Ticket
    job: Job
    asked_at: float
    reply: asyncio.Future[Answers]


@dataclass(frozen=True, slots=True)
class _Begun:
    decider: Address
    rows: dict[int, slice]  # each ticket's texts within the job


class Device:
    def __init__(self, engines: Callable[[], Sequence[Address]], metrics: Metrics, activity: Activity) -> None:
        """`engines` are those that must stand still during a slice: the ones that share this device's cores."""
        self._engines, self._metrics, self._activity = engines, metrics, activity
        self.scheduler = WindowScheduler()
        self._asked: dict[int, tuple[_Asked, Address]] = {}
        self._begun: dict[int, _Begun] = {}
        self._starts: dict[int, asyncio.Event] = {}
        self._timer: asyncio.TimerHandle | None = None

    @contextlib.contextmanager
    def chat(self) -> Iterator[int]:
        """From here until `complete` or the end of the block, only routing is given the device."""
        chat = new_id()
        self._carry_out(self.scheduler.chat_expected(chat, time.monotonic()))
        try:
            yield chat
        finally:
            self._starts.pop(chat, None)
            self._carry_out(self.scheduler.chat_ended(chat, time.monotonic()))

    async def complete(self, chat: int) -> None:
        """Returns when the device is the completion's, which it stays until the `chat` block ends."""
        started = self._starts[chat] = asyncio.Event()
        self._carry_out(self.scheduler.completion_arrived(chat, time.monotonic()))
        await started.wait()

    async def decide(
        self,
        name: str,
        decider: Address,
        job: Job,
        *,
        window: Window,
        deadline_s: float,
        preemptible: bool,
        urgent: bool,
    ) -> Answers:
        if not urgent and self.scheduler.waiting >= MAX_WAITING:
            raise BusyError(f"{MAX_WAITING} questions are already waiting for the device. Try again shortly.")
        head_chars = sum(len(q.instructions) + sum(len(o.meaning) for o in q.options) for q in job.questions)
        chars = sum(len(as_string(text)) + head_chars for text in job.texts)
        ticket = Ticket(new_id(), window, deadline_s, preemptible, urgent, (name, job.questions), chars)
        asked = _Asked(ticket, job, time.monotonic(), asyncio.get_running_loop().create_future())
        self._asked[ticket.id] = asked, decider
        try:
            self._carry_out(self.scheduler.ask(ticket, asked.asked_at))
            return await asked.reply
        except asyncio.CancelledError:
            self._metrics.window_drops.labels(window, "left").inc()
            self._carry_out(self.scheduler.withdraw(ticket.id, time.monotonic()))
            raise
        finally:
            del self._asked[ticket.id]

    def _carry_out(
        self, commands: list[Command], result_of: Callable[[int], Answers | TandemError] | None = None
    ) -> None:
        for command in commands:
            match command:
                case windows.Start(chat):
                    self._starts[chat].set()
                case StartSlice():
                    in_background(self._run_slice(command, self._begin(command) if command.first else None))
                case windows.Deliver(ticket) if result_of:
                    self._reply(ticket, result_of(ticket))
                case windows.Expire(ticket):
                    self._metrics.window_drops.labels(self._asked[ticket][0].ticket.window, "deadline").inc()
                    self._reply(
                        ticket, BusyError("The device was busy until the deadline. Try again, or allow longer.")
                    )
                case windows.Drop(job):
                    self._begun.pop(job).decider.tell(DropJob(job))
        if self._timer:
            self._timer.cancel()
        now = time.monotonic()
        if (due := self.scheduler.next_tick_s(now)) is not None:
            self._timer = asyncio.get_running_loop().call_later(max(due - now, 0.001), self._tick)

    def _tick(self) -> None:
        self._carry_out(self.scheduler.tick(time.monotonic()))

    def _reply(self, ticket: int, result: Answers | TandemError) -> None:
        reply = self._asked[ticket][0].reply
        if reply.done():  # its caller has just left
            return
        if isinstance(result, TandemError):
            reply.set_exception(result)
        else:
            reply.set_result(result)

    def _begin(self, start: StartSlice) -> Job:
        lead, decider = self._asked[start.job]
        job, rows = replace(lead.job, texts=()), {}
        for asked, _ in (self._asked[ticket] for ticket in start.tickets):
            self._metrics.window_wait.labels(asked.ticket.window).observe(time.monotonic() - asked.asked_at)
            rows[asked.ticket.id] = slice(len(job.texts), len(job.texts) + len(asked.job.texts))
            job = replace(job, texts=job.texts + asked.job.texts)
        self._begun[start.job] = _Begun(decider, rows)
        return job

    async def _run_slice(self, start: StartSlice, job: Job | None) -> None:
        begun, number = self._begun[start.job], new_id()
        limit_s = _MAX_SLICE_S if start.budget_ms else _MAX_FORWARD_S
        engines = self._engines() if start.between_steps else []
        urgent = start.job in self._asked and self._asked[start.job][0].ticket.urgent
        with contextlib.suppress(TimeoutError, ActorLostError):
            async with asyncio.timeout(_GAP_WAIT_URGENT_S if urgent else _GAP_WAIT_S):
                for engine in engines:
                    await engine.ask(Hold(number, limit_s * 1000))
        interval, started_at = self._activity.open("decider"), time.monotonic()
        result: Answers | TandemError | None
        try:
            async with asyncio.timeout(limit_s):
                result = await begun.decider.ask(RunSlice(start.job, job, start.budget_ms))
        except TandemError as error:
            result = error
        except Exception as error:
            log.error("A decider failed", exc_info=error)
            begun.decider.tell(DropJob(start.job))
            result = FailedError(f"The decider failed on this question ({type(error).__name__}); see the server's log.")
        for engine in engines:
            engine.tell(Resume(number))
        interval.close()
        if result is not None:
            del self._begun[start.job]
        now = time.monotonic()
        commands = self.scheduler.slice_ended(start.job, now, finished=result is not None, took_s=now - started_at)
        outcome = result or ()
        self._carry_out(
            commands, lambda ticket: outcome if isinstance(outcome, TandemError) else outcome[begun.rows[ticket]]
        )

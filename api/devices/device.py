"""Feeds one device's window scheduler, and carries out its commands."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tandem.actors.actor import Address, in_background
from tandem.actors.deadlines import FORWARD_S, SLICE_S
from tandem.actors.errors import ActorLostError, BusyError, FailedError, TandemError
from tandem.actors.messages.decider import Answers, DropJob, Job, RunSlice, Text, as_string
from tandem.actors.messages.llm import Hold, Resume
from tandem.api.activity import Activity
from tandem.api.devices import windows
from tandem.api.devices.windows import Command, StartSlice, Ticket, Window, WindowScheduler
from tandem.api.metrics import Metrics

log = logging.getLogger(__name__)

MAX_WAITING = 256

_GAP_WAIT_URGENT_S = 0.15  # longer than a layer of a prompt, or a decode step
_GAP_WAIT_S = 0.5
_last_id = time.time_ns()  # from the clock, so that ids keep rising across a restart of this actor


def new_id() -> int:
    global _last_id
    _last_id += 1
    return _last_id


@dataclass(frozen=True, slots=True)
class _Asked:
    ticket: Ticket
    decider: Address
    job: Job
    asked_at: float
    reply: asyncio.Future[Answers]


@dataclass(frozen=True, slots=True)
class _Begun:
    decider: Address
    rows: dict[int, slice]  # each ticket's texts within the job

    def share_of(self, result: Answers | TandemError, ticket: int) -> Answers | TandemError:
        if isinstance(result, TandemError):
            return result
        return result[self.rows[ticket]]


def _chars_to_read(job: Job) -> int:
    """The questions are read again with each text."""
    question_chars = 0
    for question in job.questions:
        question_chars += len(question.instructions)
        question_chars += sum(len(option.meaning) for option in question.options)
    return sum(len(as_string(text)) + question_chars for text in job.texts)


class Device:
    def __init__(self, engines: Callable[[], Sequence[Address]], metrics: Metrics, activity: Activity) -> None:
        """`engines` are those that share this device's cores, and so stand still during a slice."""
        self._engines = engines
        self._metrics = metrics
        self._activity = activity
        self.scheduler = WindowScheduler()
        self._asked: dict[int, _Asked] = {}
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
            message = f"{MAX_WAITING} questions are already waiting for the device. Try again shortly."
            raise BusyError(message)
        if job.embed and window == "idle":  # chats that overlap leave no idle time, and nothing can stand in for it
            window = "in_decode"
        batch = (name, job.questions)
        ticket = Ticket(new_id(), window, deadline_s, preemptible, urgent, batch, _chars_to_read(job))
        reply = asyncio.get_running_loop().create_future()
        asked = _Asked(ticket, decider, job, time.monotonic(), reply)
        self._asked[ticket.id] = asked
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
                    new_job = self._begin(command) if command.first else None
                    in_background(self._run_slice(command, new_job))
                case windows.Deliver(ticket) if result_of:
                    self._reply(ticket, result_of(ticket))
                case windows.Expire(ticket):
                    self._expire(ticket)
                case windows.Drop(job):
                    self._begun.pop(job).decider.tell(DropJob(job))
        self._set_timer()

    def _expire(self, ticket: int) -> None:
        self._metrics.window_drops.labels(self._asked[ticket].ticket.window, "deadline").inc()
        message = "The device was busy until the deadline. Try again, or allow longer."
        self._reply(ticket, BusyError(message))

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        now = time.monotonic()
        if (due := self.scheduler.next_tick_s(now)) is not None:
            self._timer = asyncio.get_running_loop().call_later(max(due - now, 0.001), self._tick)

    def _tick(self) -> None:
        self._carry_out(self.scheduler.tick(time.monotonic()))

    def _reply(self, ticket: int, result: Answers | TandemError) -> None:
        reply = self._asked[ticket].reply
        if reply.done():  # its caller has just left
            return
        if isinstance(result, TandemError):
            reply.set_exception(result)
        else:
            reply.set_result(result)

    def _begin(self, start: StartSlice) -> Job:
        """One job, with the texts of all its tickets."""
        texts: tuple[Text, ...] = ()
        rows = {}
        for ticket in start.tickets:
            asked = self._asked[ticket]
            waited_s = time.monotonic() - asked.asked_at
            self._metrics.window_wait.labels(asked.ticket.window).observe(waited_s)
            rows[ticket] = slice(len(texts), len(texts) + len(asked.job.texts))
            texts += asked.job.texts
        lead = self._asked[start.job]
        self._begun[start.job] = _Begun(lead.decider, rows)
        return replace(lead.job, texts=texts)

    async def _run_slice(self, start: StartSlice, new_job: Job | None) -> None:
        begun = self._begun[start.job]
        limit_s = SLICE_S if start.budget_ms else FORWARD_S
        engines = self._engines() if start.between_steps else []
        hold_id = new_id()
        await self._hold(engines, Hold(hold_id, limit_s * 1000), start)

        interval = self._activity.open("decider")
        started_at = time.monotonic()
        result = await _decide(begun.decider, RunSlice(start.job, new_job, start.budget_ms), limit_s)
        for engine in engines:
            engine.tell(Resume(hold_id))
        interval.close()

        finished = result is not None
        if finished:
            del self._begun[start.job]
        now = time.monotonic()
        commands = self.scheduler.slice_ended(start.job, now, finished=finished, took_s=now - started_at)
        self._carry_out(commands, partial(begun.share_of, result or ()))

    async def _hold(self, engines: Sequence[Address], hold: Hold, start: StartSlice) -> None:
        """Waits a little for the gap between two steps."""
        lead = self._asked.get(start.job)
        wait_s = _GAP_WAIT_S
        if lead and lead.ticket.urgent:
            wait_s = _GAP_WAIT_URGENT_S
        with contextlib.suppress(TimeoutError, ActorLostError):
            async with asyncio.timeout(wait_s):
                for engine in engines:
                    await engine.ask(hold)


async def _decide(decider: Address, message: RunSlice, limit_s: float) -> Answers | TandemError | None:
    """None if the job has paused."""
    try:
        async with asyncio.timeout(limit_s):
            return await decider.ask(message)
    except TandemError as error:
        return error
    except Exception as error:
        log.error("A decider failed", exc_info=error)
        decider.tell(DropJob(message.id))
        cause = type(error).__name__
        return FailedError(f"The decider failed on this question ({cause}); see the server's log.")

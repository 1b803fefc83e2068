"""Tells an actor that is stuck from one that is slow, by its pulse and by what its process does."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

import psutil

from tandem.actors.actor import Pulse
from tandem.actors.deadlines import (
    PULSE_AT_REST_S,
    PULSE_EVERY_S,
    SILENT_MAILBOX,
    SILENT_WHILE_LOADING,
    UNENDING_STEP,
    Patience,
)
from tandem.actors.errors import ActorLostError

_WORKING_SHARE = 0.05  # of a core; Ray's own threads take about a fifth of this


def _cpu_s(process: psutil.Process) -> float:
    """With that of its children that have ended."""
    with contextlib.suppress(psutil.Error):
        times = process.cpu_times()
        return times.user + times.system + times.children_user + times.children_system
    return 0.0


def _wants_to_run(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return False


class LocalProcess:
    """An actor's process on this machine."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu_s = 0.0

    def is_stopped(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self._process.status() == psutil.STATUS_STOPPED
        return False

    def wait(self, timeout_s: float) -> None:
        """Until it has ended."""
        with contextlib.suppress(psutil.Error):
            self._process.wait(timeout_s)

    def has_worked(self) -> bool:
        """Since the last call, with its children, such as a compiler. One that waits for a core counts too."""
        with contextlib.suppress(psutil.Error):
            children = self._process.children(recursive=True)
            before, self._cpu_s = self._cpu_s, sum(map(_cpu_s, [self._process, *children]))
            has_computed = self._cpu_s - before > _WORKING_SHARE * PULSE_EVERY_S
            return has_computed or any(map(_wants_to_run, children)) or self._has_waiting_thread()
        return False

    def _has_waiting_thread(self) -> bool:
        """One that waits for a disk."""
        if not psutil.LINUX:  # only there has each thread a state
            return False
        states = (psutil.Process(thread.id).status() for thread in self._process.threads())
        return psutil.STATUS_DISK_SLEEP in states

    def kill(self) -> None:
        """Ray only asks a process to end, which a stopped one cannot."""
        with contextlib.suppress(psutil.Error):
            self._process.kill()


class Watchdog:
    """It counts its own beats, not the clock, so a machine that was suspended does not look like a hang."""

    def __init__(self, read_pulse: Callable[[], Awaitable[Pulse]], on_problem: Callable[[str], None]) -> None:
        self._read_pulse = read_pulse
        self._on_problem = on_problem
        self._pulse = Pulse()
        self._silent_s = 0.0
        self._step_s = 0.0
        self._idle_s = 0.0
        self._is_resting = False  # no pulse is due
        self.process: LocalProcess | None = None  # one on another machine is taken to be working
        self.is_loading = True
        self.is_held_up: Callable[[], bool] = lambda: False  # by another process, which is the one to end

    @property
    def problem(self) -> str:
        return self._pulse.problem

    async def until_hung(self) -> str:
        """Returns what gave it away."""
        listening = asyncio.create_task(self._listen())
        try:
            while True:
                await asyncio.sleep(PULSE_EVERY_S)
                if symptom := self.beat():
                    return symptom
        finally:
            listening.cancel()

    def hear(self, pulse: Pulse) -> None:
        if pulse.problem != self._pulse.problem:
            self._on_problem(pulse.problem)
        self._pulse = pulse
        self._silent_s = 0.0

    def beat(self) -> str:
        if self._pulse.is_broken:
            return "the thread or the process that does its work has stopped"
        self._silent_s += 0 if self._is_resting else PULSE_EVERY_S
        if self._silent_s > PULSE_EVERY_S and self.is_held_up():
            self._silent_s = 0.0
        self._step_s = min(self._step_s + PULSE_EVERY_S, self._pulse.step_s)
        self._idle_s += PULSE_EVERY_S
        is_overdue = max(self._silent_s, self._step_s) > 2 * PULSE_EVERY_S  # looking at a process is not free
        if not is_overdue or self.process is None or self.process.has_worked():
            self._idle_s = 0.0
        is_excused = self.is_loading and not (self.process and self.process.is_stopped())
        if self._exceeds(self._silent_s, SILENT_WHILE_LOADING if is_excused else SILENT_MAILBOX):
            return f"it has not answered for {self._silent_s:.0f} s"
        if self._exceeds(self._step_s, UNENDING_STEP):
            return f"one step of its work has taken {self._step_s:.0f} s"
        return ""

    def _exceeds(self, waited_s: float, patience: Patience) -> bool:
        return waited_s >= patience.working_s or min(waited_s, self._idle_s) >= patience.idle_s

    async def _listen(self) -> None:
        with contextlib.suppress(ActorLostError):
            while True:
                self.hear(await self._read_pulse())
                self._is_resting = not (self.is_loading or self._pulse.step_s)
                await asyncio.sleep(PULSE_AT_REST_S if self._is_resting else PULSE_EVERY_S)
                self._is_resting = False

"""Runs a decider's jobs in slices. A job has a thread, which sleeps in the middle of its forward between them."""

import asyncio
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from tandem.actors.errors import FailedError
from tandem.actors.messages.decider import Answers, Job, RunSlice

_MAX_PAUSE_S = 120  # past any deadline: whoever began the job has died


class _DroppedError(BaseException):
    """Unwinds a paused forward; not an Exception, so that no library on the way catches it."""


@dataclass(slots=True, eq=False)
class _Slice:
    budget_ms: float | None
    begun_at: float = field(default_factory=time.monotonic)
    reply: Future[Answers | None] = field(default_factory=Future)


class _JobThread(threading.Thread):
    _slice: _Slice

    def __init__(self, work: Callable[[], Answers], forget: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.slices: queue.SimpleQueue[_Slice | None] = queue.SimpleQueue()
        self.deadline = math.inf
        self._work = work
        self._forget = forget

    def run(self) -> None:
        try:
            self._await_slice()
            answers = self._work()
            self._slice.reply.set_result(answers)
        except _DroppedError:
            pass
        except Exception as error:
            self._slice.reply.set_exception(error)
        finally:
            self._forget()

    def pause(self) -> None:
        self._slice.reply.set_result(None)
        self._await_slice()

    def _await_slice(self) -> None:
        try:
            next_slice = self.slices.get(timeout=_MAX_PAUSE_S)
        except queue.Empty:
            next_slice = None
        if next_slice is None:
            raise _DroppedError
        next_slice.reply.set_running_or_notify_cancel()
        self._slice = next_slice
        if next_slice.budget_ms is None:
            self.deadline = math.inf
        else:
            self.deadline = time.monotonic() + next_slice.budget_ms / 1000


def pause_point(settle: Callable[[], None] | None = None) -> None:
    """Call between the pieces of a forward. `settle` waits for a device's queued work. Free outside a job's thread."""
    thread = threading.current_thread()
    if isinstance(thread, _JobThread):
        if settle:
            settle()
        if time.monotonic() >= thread.deadline:
            thread.pause()


class Slicer:
    def __init__(self, decide: Callable[[Job], Answers]) -> None:
        self._decide = decide
        self._threads: dict[int, _JobThread] = {}
        self._running: set[_Slice] = set()

    @property
    def step_s(self) -> float:
        """How long the oldest slice that is running has taken."""
        now = time.monotonic()
        return max((now - running.begun_at for running in self._running), default=0.0)

    async def run(self, message: RunSlice) -> Answers | None:
        if message.job is not None:
            self._start(message.id, message.job)
        if message.id not in self._threads:
            raise FailedError("The decider restarted in the middle of this question. Ask again.")
        next_slice = _Slice(message.budget_ms)
        self._threads[message.id].slices.put(next_slice)
        self._running.add(next_slice)
        try:
            return await asyncio.wrap_future(next_slice.reply)
        finally:
            self._running.discard(next_slice)

    def drop(self, job_id: int) -> None:
        if thread := self._threads.pop(job_id, None):
            thread.slices.put(None)

    def _start(self, job_id: int, job: Job) -> None:
        loop = asyncio.get_running_loop()

        def forget() -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._threads.pop, job_id, None)

        thread = _JobThread(work=lambda: self._decide(job), forget=forget)
        self._threads[job_id] = thread
        thread.start()

"""The compute thread. It owns the engine, and hears from the actor's mailbox only through a queue."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from tandem.actors.devices import use_all_cores
from tandem.actors.llm.engine.gathering import Gathering
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.step import Engine, Output
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.machine import return_freed_memory
from tandem.actors.messages.llm import Cancel, EngineStats, Hold, Resume

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Park:
    hold: Hold
    parked: Callable[[], object]


class DecodeLoop(threading.Thread):
    """It also loads the model: OpenMP keeps a pool for each thread that computes, and spare pools slow the first."""

    def __init__(self, checkpoint: Checkpoint, batch_size: int, send: Callable[[list[Output]], object]) -> None:
        super().__init__(daemon=True, name="decode")
        self._checkpoint = checkpoint
        self._batch_size = batch_size
        self._send = send
        self._held_until = 0.0
        self._hold_number = 0
        self._resumed_number = 0
        self.inbox: queue.SimpleQueue[Generation | Cancel | Park | Resume] = queue.SimpleQueue()
        self._for_the_engine: deque[Generation | Cancel] = deque()  # they wait for the end of a step
        self.loaded: Future[Model] = Future()
        self.stats = EngineStats()
        self.has_failed = False
        self._working_since: float | None = None

    @property
    def step_s(self) -> float:
        since = self._working_since
        return 0.0 if since is None else time.monotonic() - since

    def run(self) -> None:
        try:
            use_all_cores()
            model = self._checkpoint.load()
        except Exception as error:
            self.loaded.set_exception(error)
            return
        engine = Engine(model, batch_size=self._batch_size)
        engine.on_reading = lambda request_id, reading: self._send([(request_id, [reading])])
        if isinstance(model.runner, BatchedRunner):
            model.runner.after_layer = self._give_way
        self.loaded.set_result(model)
        gathering = Gathering()
        try:
            while True:
                self._read_inbox(engine)
                if outputs := gathering.due(engine.step()):
                    self._send(outputs)
                if not engine.busy and self.inbox.empty():
                    return_freed_memory()
        except BaseException:
            log.exception("The decode thread has failed")
            self.has_failed = True

    def _read_inbox(self, engine: Engine) -> None:
        """Returns when there is a step to make, and nothing holds it back."""
        while True:
            while self._for_the_engine:
                item = self._for_the_engine.popleft()
                if isinstance(item, Generation):
                    engine.add(item)
                else:
                    engine.remove(item.id)
            self.stats = engine.stats()
            if not self._receive(self._held_s if engine.busy else None):
                return

    def _give_way(self) -> None:
        """Between two layers: a step of a prompt takes seconds, which is longer than the router may wait."""
        is_own_step = threading.current_thread() is self  # the decider `self` uses the runner too
        while is_own_step and (self._held_s or not self.inbox.empty()):
            self._receive(self._held_s)

    @property
    def _held_s(self) -> float:
        return max(0.0, self._held_until - time.monotonic())

    def _receive(self, wait_s: float | None) -> bool:
        """Whether a message came in that time."""
        self._working_since = None
        try:
            item = self.inbox.get(timeout=wait_s)
        except queue.Empty:
            return False
        finally:
            self._working_since = time.monotonic()
        match item:
            case Park():
                self._park(item)
            case Resume():
                self._resume(item)
            case _:
                self._for_the_engine.append(item)
        return True

    def _park(self, park: Park) -> None:
        if park.hold.number != self._resumed_number:  # its Resume may have overtaken it
            self._hold_number = park.hold.number
            self._held_until = time.monotonic() + park.hold.lease_ms / 1000
        park.parked()

    def _resume(self, resume: Resume) -> None:
        self._resumed_number = resume.number
        if resume.number == self._hold_number:
            self._held_until = 0.0

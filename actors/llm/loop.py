"""The compute thread. It owns the engine, and hears from the actor's mailbox only through a queue."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from tandem.actors.devices import use_all_cores
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.step import Engine, Output
from tandem.actors.llm.loading.checkpoint import Checkpoint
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
        self.loaded.set_result(model)
        try:
            while True:
                self._read_inbox(engine)
                self._send(engine.step())
        except BaseException:
            log.exception("The decode thread has failed")
            self.has_failed = True

    def _read_inbox(self, engine: Engine) -> None:
        """Returns when there is a step to make, and nothing holds it back."""
        while True:
            self.stats = engine.stats()
            wait_s = None
            if engine.busy:
                wait_s = max(0.0, self._held_until - time.monotonic())
            self._working_since = None
            try:
                item = self.inbox.get(timeout=wait_s)
            except queue.Empty:
                return
            finally:
                self._working_since = time.monotonic()
            match item:
                case Generation():
                    engine.add(item)
                case Cancel():
                    engine.remove(item.id)
                case Park():
                    self._park(item)
                case Resume():
                    self._resume(item)

    def _park(self, park: Park) -> None:
        if park.hold.number != self._resumed_number:  # its Resume may have overtaken it
            self._hold_number = park.hold.number
            self._held_until = time.monotonic() + park.hold.lease_ms / 1000
        park.parked()

    def _resume(self, resume: Resume) -> None:
        self._resumed_number = resume.number
        if resume.number == self._hold_number:
            self._held_until = 0.0

"""Tokens that come fast are sent on in batches, since each message wakes processes that take a core from the model."""

import time

from tandem.actors.chat.events import Finished
from tandem.actors.errors import TandemError
from tandem.actors.llm.engine.step import Output

GATHERING_S = 0.04


class Gathering:
    def __init__(self) -> None:
        self._outputs: list[Output] = []
        self._latest_ids: set[str] = set()
        self._sent_at = 0.0

    def due(self, outputs: list[Output]) -> list[Output]:
        """Of one step and those before it. An answer's beginning and its end never wait."""
        self._outputs += outputs
        ids = {request_id for request_id, _ in outputs}
        has_changed, self._latest_ids = ids != self._latest_ids, ids
        has_ended = any(isinstance(item, TandemError) or Finished in map(type, item) for _, item in outputs)
        if not (has_changed or has_ended or time.monotonic() - self._sent_at >= GATHERING_S):
            return []
        due, self._outputs, self._sent_at = self._outputs, [], time.monotonic()
        return due

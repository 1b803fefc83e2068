"""The turns that have begun and not ended, so that none is missed while it is not with the model."""

import contextlib
import time
from collections.abc import Iterator

from tandem.actors.chat.request import Json
from tandem.api.traces.trace import Trace, model_name

_turns: dict[str, Trace] = {}  # a process has one API actor


@contextlib.contextmanager
def under_way(trace: Trace) -> Iterator[None]:
    _turns[trace.id] = trace
    try:
        yield
    finally:
        del _turns[trace.id]


def _since(trace: Trace) -> float:
    return max([trace.delivered.at, *(attempt.ended_at for attempt in trace.attempts)])


def turns_under_way(served_model: str | None) -> list[Json]:
    """In the form of `Activity.chats`."""
    return [
        {
            "id": trace.id,
            "model": model_name(trace.model, served_model),
            "session": trace.session,
            "state": trace.stage,
            "for_s": round(time.time() - _since(trace), 1),
            "tokens": 0,
            "tokens_per_second": None,
            "is_estimate": False,
        }
        for trace in _turns.values()
    ]

"""The latest traces. They are in this process's memory alone, unless the owner wants them on disk."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from tandem.actors.actor import in_background
from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError
from tandem.actors.settings import Settings
from tandem.api.traces.files import TraceFiles
from tandem.api.traces.trace import Trace

MAX_TURNS = 200
MAX_BYTES = 64 * 2**20


@dataclass(frozen=True, slots=True)
class _Kept:
    summary: Json
    details: Callable[[], Json]
    size: int


class Traces:
    def __init__(self, settings: Settings) -> None:
        self._is_on = settings.traces != "off"
        self._files = (
            TraceFiles(settings.home / "traces", settings.retention_days) if settings.traces == "disk" else None
        )
        self._kept: deque[_Kept] = deque(maxlen=MAX_TURNS)
        for summary, details in self._files.latest(MAX_TURNS) if self._files else ():
            self._kept.append(_Kept(summary, details, 0))

    def add(self, trace: Trace) -> None:
        if not self._is_on:
            return
        self._kept.append(kept := _Kept(trace.summary(), trace.details, trace.estimated_bytes))
        while len(self._kept) > 1 and sum(one.size for one in self._kept) > MAX_BYTES:
            self._kept.popleft()
        if self._files:
            in_background(asyncio.to_thread(self._files.write, kept.summary, kept.details))

    def summaries(self, session: str = "", after: str = "") -> list[Json]:
        """Oldest first. `session` may be the beginning of an id, and `after` is a turn's."""
        summaries = [kept.summary for kept in self._kept]
        ids = [summary["id"] for summary in summaries]
        later = summaries[ids.index(after) + 1 :] if after in ids else summaries
        return [summary for summary in later if summary["session"].startswith(session)]

    async def whole(self, turn: str) -> Json:
        """`turn` may be the beginning of an id."""
        for kept in reversed(self._kept):
            if kept.summary["id"].startswith(turn):
                return kept.summary | await asyncio.to_thread(kept.details)
        raise NotFoundError(
            f"No turn {turn[:80]!r} is among the latest {MAX_TURNS} that are traced; see TANDEM_TRACES."
        )

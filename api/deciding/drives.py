"""Driver sessions: a playtest asks many quick questions, at a rate of its own, and leaves one journal row."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from tandem.actors.errors import RateLimitError
from tandem.api.journal import Journal, digest
from tandem.api.rate import Rate

TEXTS_A_SECOND = 10
MAX_SESSIONS = 32
ABANDONED_S = 120

_SUMMARY_COUNTS = ("episodes", "steps", "wins", "deaths", "stuck", "late")


def _new_rate() -> Rate:
    return Rate(TEXTS_A_SECOND, 1, "texts a second in a driver session")


def _known_counts(summary: Any) -> dict[str, int]:
    """The rest of a summary may be the user's text."""
    if not isinstance(summary, dict):
        return {}
    counts = {key: summary[key] for key in _SUMMARY_COUNTS if isinstance(summary.get(key), int)}
    return {key: count for key, count in counts.items() if abs(count) < 2**31}


@dataclass(slots=True)
class _Drive:
    rate: Rate = field(default_factory=_new_rate)
    started_at: float = field(default_factory=time.monotonic)
    texts: int = 0
    timer: asyncio.TimerHandle | None = None


class Drives:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._drives: dict[str, _Drive] = {}
        self._ended: LRUCache[str, None] = LRUCache(256)

    def take(self, session: str, texts: int) -> None:
        if session not in self._drives and len(self._drives) >= MAX_SESSIONS:
            message = f"{MAX_SESSIONS} driver sessions are open. End one with /v1/laya/drive/end."
            raise RateLimitError(message)
        drive = self._drives.setdefault(session, _Drive())
        if drive.timer:
            drive.timer.cancel()
        drive.timer = asyncio.get_running_loop().call_later(ABANDONED_S, self.end, session, None)
        drive.rate.take(texts)
        drive.texts += texts

    def is_open(self, session: str) -> bool:
        return session in self._drives

    def end(self, session: str, summary: Any) -> int:
        if session in self._ended and session not in self._drives:
            return 0
        drive = self._drives.pop(session, _Drive())
        self._ended[session] = None
        if drive.timer:
            drive.timer.cancel()
        self._journal.write(
            "drive",
            session=digest(session),
            texts=drive.texts,
            seconds=round(time.monotonic() - drive.started_at, 1),
            summary=_known_counts(summary),
        )
        return drive.texts

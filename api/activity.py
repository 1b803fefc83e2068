"""What the devices did in the last minute or two, for the dashboard's timeline."""

import time
from collections import deque
from dataclasses import dataclass

from tandem.actors.chat import Json

WINDOW_S = 60.0

_JOINED_GAP_S = 0.02


@dataclass(slots=True)
class Interval:
    lane: str  # prefill, decode or decider
    start: float
    end: float | None = None
    tokens: int = 0

    def close(self) -> None:
        self.end = self.end or time.monotonic()


class Activity:
    def __init__(self) -> None:
        self._intervals: deque[Interval] = deque(maxlen=2000)

    def open(self, lane: str) -> Interval:
        now, last = time.monotonic(), self._intervals[-1] if self._intervals else None
        if lane == "decider" and last and last.lane == lane and last.end and now - last.end < _JOINED_GAP_S:
            last.end = None
            return last
        self._intervals.append(Interval(lane, now))
        return self._intervals[-1]

    def timeline(self) -> list[Json]:
        """Times are seconds before now."""
        now = time.monotonic()
        recent = (interval for interval in self._intervals if now - (interval.end or now) < WINDOW_S)
        return [{"lane": s.lane, "from": round(now - s.start, 3), "to": round(now - (s.end or now), 3)} for s in recent]

    def tokens_per_second(self) -> float | None:
        """Of the answers that ended within the window, a stream at a time."""
        now = time.monotonic()
        decodes = [
            (s.tokens - 1, s.end - s.start)
            for s in self._intervals
            if s.tokens > 1 and s.end and now - s.end < WINDOW_S
        ]
        return sum(n for n, _ in decodes) / max(sum(took for _, took in decodes), 1e-6) if decodes else None

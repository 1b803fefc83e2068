"""What the devices did in the last minute or two, for the dashboard's timeline."""

import time
from collections import deque
from dataclasses import dataclass, field

from tandem.actors.chat.request import Json

WINDOW_S = 60.0

_JOINED_GAP_S = 0.02


@dataclass(slots=True)
class Interval:
    lane: str  # waiting, prefill, decode or decider
    start: float
    end: float | None = None
    tokens: int = 0  # while it is open, the pieces that have come
    about: Json = field(default_factory=dict)  # of a chat: whose it is

    def close(self) -> None:
        self.end = self.end or time.monotonic()


class Activity:
    def __init__(self) -> None:
        self._intervals: deque[Interval] = deque(maxlen=2000)

    def open(self, lane: str, about: Json | None = None) -> Interval:
        """A decider's slices that follow each other at once show as one interval."""
        now = time.monotonic()
        if lane == "decider" and self._intervals:
            last = self._intervals[-1]
            if last.lane == lane and last.end and now - last.end < _JOINED_GAP_S:
                last.end = None
                return last
        self._intervals.append(Interval(lane, now, about=about or {}))
        return self._intervals[-1]

    def follow(self, interval: Interval, lane: str) -> Interval:
        """The same chat's next phase."""
        interval.close()
        return self.open(lane, interval.about)

    def chats(self) -> list[Json]:
        """Those that wait or run now."""
        now = time.monotonic()
        return [
            interval.about
            | {"state": interval.lane, "for_s": round(now - interval.start, 1), "tokens": interval.tokens}
            for interval in self._intervals
            if interval.about and interval.end is None
        ]

    def timeline(self) -> list[Json]:
        """Times are seconds before now."""
        now = time.monotonic()
        entries = []
        for interval in self._intervals:
            began_s = now - interval.start
            ended_s = now - (interval.end or now)
            if ended_s < WINDOW_S:
                entries.append({"lane": interval.lane, "from": round(began_s, 3), "to": round(ended_s, 3)})
        return entries

    def tokens_per_second(self) -> float | None:
        """Of the answers that run now or ended within the window, a stream at a time."""
        now = time.monotonic()
        tokens = 0
        took_s = 0.0
        for interval in self._intervals:
            end = interval.end or now
            if interval.tokens > 1 and now - end < WINDOW_S:
                tokens += interval.tokens - 1
                took_s += end - interval.start
        if not tokens:
            return None
        return tokens / max(took_s, 1e-6)

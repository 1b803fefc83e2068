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
    tokens: int = 0
    is_estimate: bool = False  # a backend counts its tokens only at the end, if at all
    about: Json = field(default_factory=dict)  # of a chat: whose it is

    def close(self) -> None:
        self.end = self.end or time.monotonic()

    def tokens_per_second(self) -> float | None:
        if self.tokens < 2:
            return None
        return (self.tokens - 1) / max((self.end or time.monotonic()) - self.start, 1e-6)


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
            | {"tokens_per_second": interval.tokens_per_second(), "is_estimate": interval.is_estimate}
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

    def _answers(self) -> list[Interval]:
        """Those that run now or ended within the window, and have a speed."""
        now = time.monotonic()
        return [one for one in self._intervals if one.tokens > 1 and now - (one.end or now) < WINDOW_S]

    def tokens_per_second(self) -> float | None:
        """Of a stream at a time."""
        now, answers = time.monotonic(), self._answers()
        if not answers:
            return None
        took_s = sum((answer.end or now) - answer.start for answer in answers)
        return sum(answer.tokens - 1 for answer in answers) / max(took_s, 1e-6)

    def is_speed_an_estimate(self) -> bool:
        return any(answer.is_estimate for answer in self._answers())

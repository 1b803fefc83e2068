"""A limit on uses within a sliding window."""

import math
import time
from collections import deque
from collections.abc import Callable

from tandem.actors.errors import RateLimitError


class Rate:
    def __init__(self, most: int, per_s: float, rule: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._max_uses = most
        self._per_s = per_s
        self._rule = rule
        self._clock = clock
        self._uses: deque[float] = deque()

    def take(self, count: int = 1) -> None:
        """A refused call costs nothing. One that is over the limit passes in an empty window."""
        now = self._clock()
        while self._uses and self._uses[0] <= now - self._per_s:
            self._uses.popleft()
        excess = min(len(self._uses) + count - self._max_uses, len(self._uses))
        if excess > 0:
            wait_s = max(1, math.ceil(self._uses[excess - 1] + self._per_s - now))
            error = RateLimitError(f"The limit is {self._max_uses} {self._rule}. Try again in {wait_s} s.")
            error.retry_after_s = wait_s
            raise error
        self._uses.extend([now] * count)

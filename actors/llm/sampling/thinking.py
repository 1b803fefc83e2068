"""When a model has thought for long enough."""

import math
import time

from tandem.actors.chat.request import ChatRequest

# A client that asks for more effort gets this many times the server's limit.
_TIME_FACTORS = {"medium": 4.0, "high": math.inf, "xhigh": math.inf, "max": math.inf}


class ThinkingCap:
    def __init__(self, request: ChatRequest, limit_s: float, max_tokens: int) -> None:
        """Under a cap, half of the output limit is always left for the answer."""
        self._limit_s = limit_s * _TIME_FACTORS.get(request.reasoning_effort or "", 1.0)
        self._limit_tokens = math.inf
        if request.thinking_cap_tokens is not None:
            self._limit_tokens = min(request.thinking_cap_tokens, max_tokens // 2)
        elif self._limit_s < math.inf:
            self._limit_tokens = max_tokens // 2
        self._begun_at: float | None = None

    def is_reached(self, reasoning_tokens: int) -> bool:
        """Time counts from the first call, so reading the prompt is no part of it."""
        now = time.monotonic()
        if self._begun_at is None:
            self._begun_at = now
        return reasoning_tokens >= self._limit_tokens or now - self._begun_at >= self._limit_s

"""When a model has thought for long enough."""

import math
import time

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.request import ChatRequest

# A client that asks for more effort gets this many times the server's limit.
_TIME_FACTORS = {"medium": 4.0, "high": math.inf, "xhigh": math.inf, "max": math.inf}
# Cut off without a word, a model goes on thinking in its answer.
_ENOUGH_THINKING = "\n\nMy time to think is up, so I will now give my final answer directly."
_MIN_ROOM_TO_SAY_SO = 64


def end_of_thinking(dialect: Dialect, room_tokens: int, *, is_free: bool) -> str:
    """What is written in the model's place. `is_free` says that only words can follow."""
    markers = dialect.reasoning
    text = markers.padding + markers.closing
    if room_tokens >= _MIN_ROOM_TO_SAY_SO:
        text = _ENOUGH_THINKING + text
    return text + markers.after_closing + dialect.before_answer if is_free else text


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

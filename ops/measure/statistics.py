"""Intervals for shares, times and paired differences, and the verdict that follows."""

import math
import random
from collections.abc import Sequence

from tandem.actors.chat.request import Json

_Z = 1.96
_DRAWS = 1_000


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95 % interval."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, middle - margin), min(1.0, middle + margin)


def time_interval(results: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """A bootstrap's 95 % interval for all tasks' seconds over the number finished."""
    chance = random.Random(0)
    draws = (chance.choices(results, k=len(results)) for _ in range(_DRAWS))
    times = sorted(sum(took_s for took_s, _ in draw) / max(1, sum(done for _, done in draw)) for draw in draws)
    return times[_DRAWS // 40], times[-_DRAWS // 40]


def paired_interval(pairs: Sequence[tuple[bool, bool]]) -> tuple[float, float]:
    """Bonett and Price's 95 % interval for (with, without) pairs: Wald's, after adding one win and one loss."""
    count = len(pairs) + 2
    wins = (pairs.count((True, False)) + 1) / count
    losses = (pairs.count((False, True)) + 1) / count
    delta = wins - losses
    margin = _Z * math.sqrt((wins + losses - delta**2) / count)
    low = max(-1.0, delta - margin)
    high = min(1.0, delta + margin)
    return round(low, 4), round(high, 4)


def difference(passed_with: Sequence[bool], passed_without: Sequence[bool]) -> Json:
    interval = paired_interval(list(zip(passed_with, passed_without, strict=True)))
    delta = round((sum(passed_with) - sum(passed_without)) / len(passed_with), 4)
    return {"delta": delta, "interval": interval, "verdict": verdict(interval)}


def verdict(interval: tuple[float, float]) -> str:
    low, high = interval
    if low > 0:
        return "helps"
    if high < 0:
        return "hurts"
    return "not shown"

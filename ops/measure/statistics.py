"""From paired passes and failures to a difference, its interval, and a verdict."""

import math
from collections.abc import Sequence

from tandem.actors.chat.request import Json

_Z = 1.96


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

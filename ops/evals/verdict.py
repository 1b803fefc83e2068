"""From paired passes and failures to a difference, its interval, and a verdict."""

import math
from collections.abc import Sequence

_Z = 1.96


def paired_interval(pairs: Sequence[tuple[bool, bool]]) -> tuple[float, float]:
    """Bonett and Price's 95 % interval for (with, without) pairs: Wald's, after adding one win and one loss."""
    count = len(pairs) + 2
    wins, losses = ((sum(pair == kind for pair in pairs) + 1) / count for kind in ((True, False), (False, True)))
    margin = _Z * math.sqrt((wins + losses - (wins - losses) ** 2) / count)
    return round(max(-1.0, wins - losses - margin), 4), round(min(1.0, wins - losses + margin), 4)


def verdict(interval: tuple[float, float]) -> str:
    return "helps" if interval[0] > 0 else "hurts" if interval[1] < 0 else "not shown"

"""How much two prompts have in common at their beginning."""

from collections.abc import Sequence


def shared_length(a: Sequence[object], b: Sequence[object], limit: int) -> int:
    """Bisects with slice comparisons, which run at C speed."""
    low, high = 0, min(len(a), len(b), limit)
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def shared_text(a: str, b: str) -> str:
    return a[: shared_length(a, b, len(a))]

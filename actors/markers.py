"""Finding markers in a text that arrives in pieces."""

from collections.abc import Iterable


def partial_marker_length(text: str, markers: Iterable[str]) -> int:
    """How many characters at the end of `text` may yet turn out to begin a marker."""
    longest = 0
    for marker in markers:
        start = text.find(marker[0], max(0, len(text) - len(marker) + 1))
        while start >= 0 and not marker.startswith(text[start:]):
            start = text.find(marker[0], start + 1)
        if start >= 0:
            longest = max(longest, len(text) - start)
    return longest

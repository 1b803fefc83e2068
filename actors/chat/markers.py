"""The marks that a prompt may hold, and finding markers in a text that arrives in pieces."""

from collections.abc import Iterable

# Unicode noncharacters, which no text has a use for.
SEAM = "\ufdd0"  # no token is formed across it
IMAGE_MARK = "\ufdd2"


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

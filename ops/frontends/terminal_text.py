"""A model's or a user's text, as it may be printed."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """A terminal would act on control characters, so they are shown by their codes."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def without_controls(text: str) -> str:
    """For an answer, which must not drive the terminal, and in which codes would be noise."""
    return _CONTROLS.sub("", text)

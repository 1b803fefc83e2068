"""The one message that a command line and its piped input make."""

import os
import sys

from tandem.actors.errors import TandemError


def single_message(words: list[str]) -> str | None:
    """None on a terminal with no words, where the user is yet to type."""
    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    if not (is_piped or words):
        return None
    piped = sys.stdin.buffer.read() if is_piped else b""
    parts = [part.decode("utf-8-sig", "replace").rstrip() for part in (piped, os.fsencode(" ".join(words)))]
    if not any(parts):
        raise TandemError("The message is empty; give a prompt, or pipe some text in.")
    return "\n\n".join(filter(None, parts))

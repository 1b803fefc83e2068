"""The server's log in its home, for `tandem logs`."""

import contextlib
import logging
import time
from collections import deque
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

MAX_BYTES = 4 * 2**20  # of the log, and of the one before it

_NAME = "server.log"
_POLL_S = 0.25


def keep_log(home: Path) -> None:
    with contextlib.suppress(OSError):  # a full disk must not stop a start
        handler = RotatingFileHandler(home / _NAME, maxBytes=MAX_BYTES, backupCount=1, errors="replace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        logging.getLogger("tandem").addHandler(handler)


def has_log(home: Path) -> bool:
    return (home / _NAME).is_file()


def log_lines(home: Path, count: int, *, follow: bool) -> Iterator[str]:
    """The last ones, and with `follow` each new one."""
    path = home / _NAME
    with path.open(errors="replace") as file:
        yield from deque(file, count)
        place = file.tell()
    while follow:
        time.sleep(_POLL_S)
        with contextlib.suppress(FileNotFoundError), path.open(errors="replace") as file:
            file.seek(place if place <= path.stat().st_size else 0)  # a shorter one is a new one
            yield file.read()
            place = file.tell()

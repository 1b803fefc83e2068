"""Traces on disk. A turn's file has two lines of JSON: its summary, and its details."""

import contextlib
import json
import logging
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError

log = logging.getLogger(__name__)

MAX_DISK_BYTES = 2**30

_PRUNE_EVERY_S = 60


def _details(path: Path) -> Json:
    try:
        return dict(json.loads(path.read_bytes().splitlines()[1]))
    except (OSError, ValueError, IndexError, TypeError):
        raise NotFoundError(f"{path} is gone or damaged.") from None


class TraceFiles:
    def __init__(self, folder: Path, retention_days: float) -> None:
        self._folder = folder
        self._retention_s = retention_days * 86_400
        self._prune()

    def latest(self, count: int) -> Iterator[tuple[Json, Callable[[], Json]]]:
        for path in sorted(self._folder.glob("*.jsonl"))[-count:]:
            with contextlib.suppress(OSError, ValueError, TypeError), path.open("rb") as file:
                if {"id", "session", "delivered"} <= (summary := dict(json.loads(file.readline()))).keys():
                    yield summary, partial(_details, path)

    def write(self, summary: Json, details: Callable[[], Json]) -> None:
        path = self._folder / f"{summary['at']:.3f}-{summary['id']}.jsonl"
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with open(path, "w", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
                file.writelines(f"{json.dumps(part)}\n" for part in (summary, details()))
        except OSError as error:
            log.warning("A trace could not be written to %s: %s", self._folder, error.strerror)
        if time.monotonic() >= self._prune_at:
            self._prune()

    def _prune(self) -> None:
        self._prune_at = time.monotonic() + _PRUNE_EVERY_S
        total_bytes = 0
        for path in sorted(self._folder.glob("*.jsonl"), reverse=True):
            with contextlib.suppress(OSError):
                status = path.stat()
                total_bytes += status.st_size
                if total_bytes > MAX_DISK_BYTES or status.st_mtime < time.time() - self._retention_s:
                    path.unlink()

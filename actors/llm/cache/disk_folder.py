"""The folder where prompts outlive the server: private files, within a budget and a retention.

A thread of its own does all the writing. A file is a CRC-32 of its name and its content, and then the content.
"""

import contextlib
import logging
import os
import queue
import shutil
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from tandem.actors.llm.weights.packed_files import MIN_FREE_DISK_BYTES
from tandem.actors.settings import GIB, Settings

log = logging.getLogger(__name__)

MAX_QUEUED_BYTES = 256 * 2**20  # past this a write is skipped, so a slow disk never holds up decoding
_PRUNE_EVERY_S = 3600
_PRUNED_SHARE = 0.9  # of the budget, so that not every write has to prune
_CHECKSUM_BYTES = 4


def _checksum(name: str, content: bytes | bytearray) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES)


class DiskFolder:
    def __init__(self, path: Path, budget_bytes: int, retention_s: float) -> None:
        self.usable_bytes = int(budget_bytes * _PRUNED_SHARE)
        self.retention_s = retention_s
        self._path = path
        self._budget_bytes = budget_bytes
        self._stored_bytes = 0
        self._has_warned = False
        self._queued: dict[str, int] = {}  # sizes, by name
        self._jobs: queue.Queue[Callable[[], None]] = queue.Queue()
        self._jobs.put(self._prune)
        threading.Thread(target=self._work, daemon=True, name="disk cache").start()

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        """Switching it off deletes what is there, which would otherwise never expire."""
        path = settings.home / "prompt-cache"
        if not settings.disk_cache_gib:
            shutil.rmtree(path, ignore_errors=True)
            return None
        return cls(path, int(settings.disk_cache_gib * GIB), settings.disk_cache_days * 86_400)

    def has(self, name: str) -> bool:
        return name in self._queued or os.path.exists(self._path / name)  # noqa: PTH110 - it never raises

    def read(self, name: str) -> bytearray | None:
        """A damaged file is a miss, and is deleted so that it can be written again."""
        path = self._path / name
        with contextlib.suppress(OSError):
            with path.open("rb") as file:
                checksum = file.read(_CHECKSUM_BYTES)
                content = bytearray(max(0, min(path.stat().st_size - _CHECKSUM_BYTES, MAX_QUEUED_BYTES)))
                file.readinto(content)
            if checksum == _checksum(name, content):
                return content
            path.unlink()
        return None

    def has_room_for(self, size: int) -> bool:
        return sum(list(self._queued.values())) + size <= MAX_QUEUED_BYTES

    def write(self, name: str, content: bytes) -> None:
        self.write_fetched(name, len(content), lambda: content)

    def write_fetched(self, name: str, size: int, fetch: Callable[[], bytes]) -> None:
        """`fetch` is called on the writing thread."""
        if self.has_room_for(size):
            self._queued[name] = size
            self._jobs.put(partial(self._write, name, fetch))

    def touch(self, names: Sequence[str]) -> None:
        """Marks them as used. The later ones count as older, so a prompt is evicted from its end."""
        self._jobs.put(partial(self._touch, names))

    def flush(self) -> None:
        self._jobs.join()

    def _work(self) -> None:
        pruned_at = time.monotonic()
        while True:
            if time.monotonic() - pruned_at >= _PRUNE_EVERY_S:
                pruned_at = time.monotonic()
                self._jobs.put(self._prune)
            try:
                job = self._jobs.get(timeout=_PRUNE_EVERY_S)
            except queue.Empty:
                continue
            try:
                job()
            except (OSError, RuntimeError) as error:  # the second is a device's
                if not self._has_warned:
                    log.warning("Prompts cannot be kept in %s: %s", self._path, error)
                self._has_warned = True
            del job  # it may hold memory of the device
            self._jobs.task_done()

    def _write(self, name: str, fetch: Callable[[], bytes]) -> None:
        try:
            content = fetch()
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if shutil.disk_usage(self._path).free < MIN_FREE_DISK_BYTES:
                raise OSError("the disk is nearly full")
            if self._stored_bytes + len(content) + _CHECKSUM_BYTES > self._budget_bytes:
                self._prune(len(content) + _CHECKSUM_BYTES)
            draft = self._path / f"{name}.{os.getpid()}"
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.writelines([_checksum(name, content), content])
            draft.replace(self._path / name)
            self._stored_bytes += len(content) + _CHECKSUM_BYTES
        finally:
            self._queued.pop(name, None)

    def _touch(self, names: Sequence[str]) -> None:
        now_ns = time.time_ns()
        for place, name in enumerate(names):
            with contextlib.suppress(FileNotFoundError):
                os.utime(self._path / name, ns=(now_ns, now_ns - place * 1000))

    def _prune(self, coming_bytes: int = 0) -> None:
        """It looks at the folder itself, which replicas share."""
        statuses = {}
        for path in self._path.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                statuses[path] = path.stat()
        self._stored_bytes = sum(status.st_size for status in statuses.values())
        for path in sorted(statuses, key=lambda path: statuses[path].st_mtime_ns):
            has_expired = time.time() - statuses[path].st_mtime > self.retention_s
            if not has_expired and self._stored_bytes + coming_bytes <= self.usable_bytes:
                break
            path.unlink(missing_ok=True)
            self._stored_bytes -= statuses[path].st_size

"""Packed weights on disk, a file for each matrix. They are mapped, so a later start does not pack a model again.

A file is the matrix, and then a checksum of that and of the file's name.
"""

import contextlib
import logging
import mmap
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

log = logging.getLogger(__name__)

Bytes = NDArray[np.uint8]

MAX_MODELS_KEPT = 8
MIN_FREE_DISK_BYTES = 2**30
_CHECKSUM_BYTES = 8


def _checksum(name: str, panels: Bytes) -> bytes:
    digest = xxh3_64(name.encode())
    digest.update(panels.data)
    return digest.digest()


def _mapped(path: Path) -> Bytes:
    with path.open("rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with contextlib.suppress(AttributeError, OSError):  # Linux only: large pages stream faster
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(mapping, np.uint8)


class PackedFiles:
    """For one model in one format. Its matrices are asked for in the same order at every start."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._count = 0
        self._is_writable = True
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            os.utime(folder)
            by_last_use = sorted(folder.parent.iterdir(), key=os.path.getmtime, reverse=True)
            for unused in by_last_use[MAX_MODELS_KEPT:]:
                shutil.rmtree(unused)

    def next(self, label: str, size: int, pack: Callable[[], Bytes]) -> Bytes:
        self._count += 1
        path = self._folder / f"{self._count:04}-{label}"
        with contextlib.suppress(OSError):
            if path.stat().st_size == size + _CHECKSUM_BYTES:
                stored = _mapped(path)
                if stored[size:].tobytes() == _checksum(path.name, stored[:size]):
                    return stored[:size]
                log.warning("%s is damaged, and is packed again", path)
        panels = pack()
        if not self._is_writable:
            return panels
        try:
            self._write(path, panels)
            return _mapped(path)[:size]
        except OSError as error:
            log.warning("Packed weights cannot be kept in %s (%s), so each start packs again", self._folder, error)
            self._is_writable = False
            return panels

    def _write(self, path: Path, panels: Bytes) -> None:
        if shutil.disk_usage(self._folder).free < panels.size + MIN_FREE_DISK_BYTES:
            raise OSError("the disk is nearly full")
        draft = path.with_suffix(f".{os.getpid()}")
        with draft.open("wb") as file:
            file.write(panels.data)
            file.write(_checksum(path.name, panels))
        draft.replace(path)

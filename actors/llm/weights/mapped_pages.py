"""Keeps a process from holding a whole mapped checkpoint while it goes through it."""

import contextlib
import ctypes
import mmap
from collections.abc import Sequence
from pathlib import Path


def drop_mapped_pages(files: Sequence[Path]) -> None:
    """On Linux. A change that was made in place to what is mapped would be undone."""
    paths = {str(file.resolve()) for file in files}
    with contextlib.suppress(OSError):
        for line in Path("/proc/self/maps").read_text(errors="replace").splitlines():
            addresses, *_, path = line.split(maxsplit=5)
            if path in paths:
                start, end = (int(address, 16) for address in addresses.split("-"))
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)

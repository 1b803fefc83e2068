"""How much main memory and how many cores there are, as this process is allowed to use them."""

import contextlib
import ctypes
import resource
import sys
from pathlib import Path

import psutil

_CGROUPS = Path("/sys/fs/cgroup")
# (mount, limit, usage, the line of memory.stat for page cache that can be dropped) in version 2, then version 1
_CGROUP_FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def _droppable_cache_bytes(folder: Path, inactive: str) -> int:
    stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
    active = inactive.replace("inactive", "active")
    return int(stats.get(inactive, 0)) + int(stats.get(active, 0))


def cgroup_room(root: Path = _CGROUPS, membership: Path = Path("/proc/self/cgroup")) -> int | None:
    """The least room under the limits of this process's cgroup and its ancestors."""
    try:
        groups = {line.split(":", 2)[2].lstrip("/") for line in membership.read_text().splitlines()}
    except OSError:
        return None
    with_ancestors = {ancestor for own in map(Path, groups) for ancestor in (own, *own.parents)}
    rooms = []
    for mount, limit, usage, inactive in _CGROUP_FILES:
        for group in with_ancestors:
            folder = root / mount / group
            with contextlib.suppress(OSError, ValueError):  # not mounted, or "max"
                room = int((folder / limit).read_text()) - int((folder / usage).read_text())
                rooms.append(max(0, room + _droppable_cache_bytes(folder, inactive)))
    return min(rooms, default=None)


def cgroup_cores(root: Path = _CGROUPS) -> int | None:
    """A container's CPU quota: threads beyond it are throttled while the others spin."""
    try:
        quota, period = (root / "cpu.max").read_text().split()
        return max(1, int(quota) // int(period))
    except (OSError, ValueError):
        return None


def free_bytes() -> int:
    available = psutil.virtual_memory().available
    room = cgroup_room()
    if room is None:
        return available
    return min(available, room)


def resident_bytes() -> int:
    """Without mapped files, which the system counts as free."""
    info = psutil.Process().memory_info()
    return int(info.rss - getattr(info, "shared", 0))


def peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform != "darwin":
        peak *= 1024  # only macOS counts it in bytes
    return peak


def return_freed_memory() -> None:
    """glibc keeps what is freed between blocks that are still in use, such as the caches of chats that have gone."""
    with contextlib.suppress(AttributeError, OSError):
        ctypes.CDLL(None).malloc_trim(0)

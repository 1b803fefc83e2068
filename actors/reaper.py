"""Ends a private Ray's processes when the server is gone, however it went. Run as `python reaper.py SCRATCH`.

Two of Ray's agents would otherwise outlive a killed server by a minute.
"""

import contextlib
import os
import select
import shutil
import sys

import psutil

SCRATCH_VARIABLE = "TANDEM_SCRATCH"  # tells actors of a folder that goes when the server does

_LOOK_EVERY_S = 1.0


def reap(scratch: str) -> None:
    """Descendants are noted while the server lives, since an orphan no longer shows whose it was."""
    server = psutil.Process(os.getppid())
    ours: set[psutil.Process] = set()
    # The pipe closes when the server ends.
    while not select.select([sys.stdin], [], [], _LOOK_EVERY_S)[0]:
        with contextlib.suppress(psutil.Error):
            running = {process for process in ours if process.is_running()}
            ours = running | set(server.children(recursive=True))
    for process in ours - {psutil.Process()}:
        with contextlib.suppress(psutil.Error):
            process.kill()
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    reap(sys.argv[1])

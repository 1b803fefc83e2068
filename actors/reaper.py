"""Ends a private Ray's processes when the server is gone, however it went. Run as `python -m ... SCRATCH`.

Two of Ray's agents would otherwise outlive a killed server by a minute.
"""

import contextlib
import os
import shutil
import sys

import psutil


def reap(scratch: str) -> None:
    """Ray's own processes name the scratch folder on their command lines, and the actors are their children."""
    ours: list[psutil.Process] = []
    for process in psutil.process_iter(["cmdline"]):
        if process.pid != os.getpid() and any(f"{scratch}/session_" in word for word in process.info["cmdline"] or []):
            with contextlib.suppress(psutil.Error):
                ours += [process, *process.children(recursive=True)]
    for process in ours:
        with contextlib.suppress(psutil.Error):
            process.kill()
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()  # ends when the server does
    reap(sys.argv[1])

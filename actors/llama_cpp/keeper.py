"""Runs a program for as long as its own parent lives. Run as `python keeper.py SCRATCH PROGRAM ARGUMENTS`.

An actor that is killed cannot end its child, and only Linux would do that for it.
"""

import os
import select
import shutil
import signal
import subprocess
import sys

_LOOK_EVERY_S = 0.2


def keep(scratch: str, command: list[str]) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(1))
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    try:
        os.write(sys.stdout.fileno(), b"%d\n" % child.pid)
        # The pipe closes when the parent ends.
        while child.poll() is None and not select.select([sys.stdin], [], [], _LOOK_EVERY_S)[0]:
            pass
    finally:
        child.kill()
        child.wait()
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    if os.fork():  # Ray kills an ending actor's own children, which would leave the program to itself
        os.wait()
    else:
        keep(sys.argv[1], sys.argv[2:])

"""The quality gate in a process of its own, which gets only the CPU time that nothing else wants."""

import asyncio
import os
import pickle
import sys
import threading
from pathlib import Path

from tandem.actors.settings import Settings


async def run_gate(name: str, folder: Path, settings: Settings) -> None:
    """Its results are then on record in the home, unless it has died."""
    process = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=asyncio.subprocess.PIPE)
    assert process.stdin
    try:
        process.stdin.write(pickle.dumps((name, folder, settings)))
        await process.wait()
    finally:
        process.stdin.close()


def _end_with_the_actor() -> None:
    """The pipe closes however that ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main() -> None:
    os.nice(19)
    if sys.platform == "linux":
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    name, folder, settings = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_actor, daemon=True).start()
    # Only now, so that importing torch does not take the CPU from a chat either.
    from tandem.actors.devices import use_all_cores
    from tandem.actors.llm.loading.checkpoint import Checkpoint

    use_all_cores()
    Checkpoint(name, folder, settings).pass_the_gate()


if __name__ == "__main__":
    _main()

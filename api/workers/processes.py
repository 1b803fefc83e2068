"""Starts a worker's actor when a block is first called, holds it to the time limit, and stops it when it is idle."""

import asyncio
import contextlib
import time
from collections import Counter

from tandem.actors.actor import Message, Reply, in_background
from tandem.actors.deadlines import WORKER_START_S
from tandem.actors.errors import ActorLostError, BusyError, FailedError
from tandem.api.chat.turn import WORKER
from tandem.api.peers import Peers

MAX_PROCESSES = 16
IDLE_S = 600

_DEATH_NOTICED_S = 2


class Processes:
    def __init__(self, peers: Peers, timeout_s: float) -> None:
        self._peers = peers
        self._timeout_s = timeout_s
        self._calls: Counter[str] = Counter()
        self._used_at: dict[str, float] = {}
        in_background(self._stop_idle())

    async def ask(self, worker_id: str, message: Message[Reply]) -> Reply:
        """Sent once. The call outlives its caller, so that no block is left running unwatched."""
        return await asyncio.shield(in_background(self._ask(WORKER + worker_id, message)))

    async def _ask(self, name: str, message: Message[Reply]) -> Reply:
        self._calls[name] += 1
        instance = None
        try:
            async with asyncio.timeout(WORKER_START_S):
                await self._make_room(name)
                address = await self._peers.start(name)
            instance = self._peers[name]
            async with asyncio.timeout(self._timeout_s):
                return await address.ask(message)
        except TimeoutError:
            await self._peers.stop(name)  # a thread cannot be stopped, but its process can
            limit_s = self._timeout_s if instance else WORKER_START_S
            reason = f"The tool timed out after {limit_s:g} s and was stopped."
            raise FailedError(f"{reason} It may have done part of its work.") from None
        except ActorLostError:
            # Or the next call would go to the same dead process.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_DEATH_NOTICED_S):
                    await self._peers.until(lambda: self._peers[name] != instance)
            raise FailedError("The tool's process died. It may have done part of its work.") from None
        finally:
            self._calls[name] -= 1
            self._used_at[name] = time.monotonic()

    def _idle(self) -> list[str]:
        """Longest idle first."""
        workers = [name for name, peer in self._peers.all.items() if peer.kind == "worker"]
        idle = [name for name in workers if self._peers[name].address and not self._calls[name]]
        return sorted(idle, key=lambda name: self._used_at.get(name, 0))

    async def _make_room(self, name: str) -> None:
        idle = self._idle()
        busy = [worker for worker, calls in self._calls.items() if calls]
        if self._peers[name].address or len(idle) + len(busy) <= MAX_PROCESSES:
            return
        if not idle:
            message = f"{MAX_PROCESSES} workers are already running tools, so this one did not run."
            raise BusyError(message)
        await self._peers.stop(idle[0])

    async def _stop_idle(self) -> None:
        while True:
            await asyncio.sleep(IDLE_S / 10)
            idle = self._idle()
            if idle and time.monotonic() - self._used_at.get(idle[0], 0) > IDLE_S:
                await self._peers.stop(idle[0])

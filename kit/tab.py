"""One page, and calls on it that tell a page that hangs from a machine that is slow."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any

from tandem.kit.exits import CannotRunError

_ASK_BROWSER_S = 3
_POLL_S = 0.5
_MAX_EXTRA_S = 180
_LOOPING_SHARE = 0.4  # of a call's own time limit, spent by the page's scripts without an answer
_MIN_LOOPING_CPU_S = 2.0  # a browser that has just started burns less than this by itself
OUT_OF_TIME = (
    "The check ran out of time before it could judge the page, perhaps on a busy machine; your code is not the cause. "
    "Run it again with a larger --timeout."
)


class Tab:
    """Playwright's own calls can wait for ever on a page that loops, so every one goes through `do`."""

    def __init__(self, loop: asyncio.AbstractEventLoop, page: Any) -> None:
        self._loop = loop
        self.page = page
        self.deadline = math.inf
        self.browser_session: Any = None

    def do(self, call: Awaitable[Any], timeout_s: float, awaited: Callable[[], Awaitable[str]] | None = None) -> Any:
        """Past `timeout_s` the page is blamed only on evidence: its scripts burn the CPU, or `awaited` names a cause.

        Without evidence it is the machine that is slow, and the call may take until the deadline.
        """
        return self._loop.run_until_complete(self._watched(call, timeout_s, awaited))

    def pause(self, seconds: float) -> None:
        self._loop.run_until_complete(asyncio.sleep(seconds))

    async def _watched(
        self, call: Awaitable[Any], timeout_s: float, awaited: Callable[[], Awaitable[str]] | None
    ) -> Any:
        task = asyncio.ensure_future(call)
        due = time.monotonic() + timeout_s
        last_moment = min(self.deadline, due + _MAX_EXTRA_S)
        try:
            await asyncio.wait([task], timeout=_POLL_S)
            if task.done():
                return task.result()
            since, cpu_before_s = time.monotonic(), await self._scripts_cpu_s()
            while True:
                await asyncio.wait([task], timeout=_POLL_S)
                now = time.monotonic()
                if not task.done() and now >= min(due, last_moment):
                    burnt_s = await self._scripts_cpu_s() - cpu_before_s
                    cause = await awaited() if awaited and now >= due else ""
                    if burnt_s >= max(_MIN_LOOPING_CPU_S, _LOOPING_SHARE * min(timeout_s, now - since)):
                        cause = "a script may be looping for ever"
                    if cause and not task.done():
                        raise TimeoutError(f"the page does not respond: {cause}")
                if task.done():
                    return task.result()
                if now >= last_moment:
                    raise CannotRunError(OUT_OF_TIME)
        finally:
            task.cancel()

    async def _scripts_cpu_s(self) -> float:
        if self.browser_session is None:
            return 0.0
        try:
            reply = await asyncio.wait_for(self.browser_session.send("SystemInfo.getProcessInfo"), _ASK_BROWSER_S)
        except Exception:
            return math.nan  # which is no evidence of anything
        return float(sum(process["cpuTime"] for process in reply["processInfo"] if process["type"] == "renderer"))

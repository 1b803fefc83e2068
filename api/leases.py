"""Who is using which model, and how long an idle one stays.

One that is in use is never unloaded, and one that is to be unloaded takes no new users.
"""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from tandem.actors.actor import in_background
from tandem.actors.errors import BusyError, LoadingError
from tandem.actors.local_models.model import ACTOR_PREFIX, LocalModel
from tandem.actors.messages.residency import Used
from tandem.api.peers import Peers

OTHERS_KEEP_ALIVE_S = 300.0  # of a model other than the served one

_WHILE_IN_USE_S = 86_400.0
_FOR_EVER_S = 10**9


class Leases:
    def __init__(self, peers: Peers, max_waiting: int, keep_alive_s: float | None = None) -> None:
        self._keep_alive_s = keep_alive_s
        self._asked_keep_alive_s: dict[str, float] = {}  # by a request, until the model is unloaded
        self._expiries: dict[str, asyncio.TimerHandle] = {}
        self._peers = peers
        self._max_waiting = max_waiting
        self._waiting = 0
        self._users: Counter[str] = Counter()  # with those that wait for the load, who thereby get their turn
        self._unused: dict[str, asyncio.Event] = {}
        self._closed: dict[str, asyncio.Event] = {}  # each is set when its model may be used again

    def users(self, actor: str) -> int:
        return self._users[actor]

    @contextlib.asynccontextmanager
    async def using(self, actor: str, model: LocalModel | None = None) -> AsyncIterator[None]:
        """Has it loaded, if need be. Do not nest two: the inner one may wait for the outer one's end."""
        with contextlib.ExitStack() as lease:
            with self._in_line(actor):
                while closed := self._closed.get(actor):
                    await closed.wait()
                self._users[actor] += 1
                self._stop_expiry(actor)
                lease.callback(self._leave, actor)
                await self._load(actor, model)
            self._peers.tell("residency", Used(actor, _WHILE_IN_USE_S))
            yield

    def keep_alive(self, actor: str, seconds: float) -> None:
        """How long it stays once it is idle. A negative time is for ever."""
        self._asked_keep_alive_s[actor] = seconds

    def expires_in_s(self, actor: str) -> float | None:
        """None: it stays until its room is wanted."""
        if expiry := self._expiries.get(actor):
            return expiry.when() - asyncio.get_running_loop().time()
        return self._idle_limit_s(actor)

    async def count_as_idle_once_loaded(self, actor: str) -> None:
        """For the served model, which is loaded before anyone uses it."""
        await self._peers.successor(actor)
        if not self._users[actor]:
            self._start_expiry(actor)

    def _idle_limit_s(self, actor: str) -> float | None:
        seconds = self._asked_keep_alive_s.get(actor, self._keep_alive_s)
        if seconds is None:
            return OTHERS_KEEP_ALIVE_S if actor.startswith(ACTOR_PREFIX) else None
        return seconds if 0 <= seconds < _FOR_EVER_S else None

    def _start_expiry(self, actor: str) -> None:
        self._stop_expiry(actor)
        if (seconds := self._idle_limit_s(actor)) is not None:
            self._expiries[actor] = asyncio.get_running_loop().call_later(seconds, self._expire, actor)

    def _stop_expiry(self, actor: str) -> None:
        if expiry := self._expiries.pop(actor, None):
            expiry.cancel()

    def _expire(self, actor: str) -> None:
        del self._expiries[actor]
        if self._peers[actor].state in ("ready", "loading"):  # its client may have left during the load
            in_background(self._peers.stop(actor))

    async def vacate(self, actor: str) -> None:
        if actor not in self._closed:
            self._closed[actor] = asyncio.Event()
        if self._users[actor]:
            unused = self._unused.setdefault(actor, asyncio.Event())
            # One that has died could not be loaded again before the model that wants its room.
            endings = [in_background(unused.wait()), in_background(self._peers.until(lambda: self._has_died(actor)))]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            for ending in endings:
                ending.cancel()
        in_background(self._open_when_unloaded(actor))

    def _has_died(self, actor: str) -> bool:
        peer = self._peers[actor]
        return peer.state == "loading" and peer.restarts > 0

    async def _open_when_unloaded(self, actor: str) -> None:
        await self._peers.until(lambda: self._peers[actor].state == "unloaded")
        self._stop_expiry(actor)
        self._asked_keep_alive_s.pop(actor, None)
        if closed := self._closed.pop(actor, None):
            closed.set()

    @contextlib.contextmanager
    def _in_line(self, actor: str) -> Iterator[None]:
        must_wait = actor in self._closed or not self._peers[actor].address
        if must_wait and self._waiting >= self._max_waiting:
            raise BusyError(f"{self._waiting} requests already wait for a model to load. Try again shortly.")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    async def _load(self, actor: str, model: LocalModel | None) -> None:
        while not self._peers[actor].address:
            if not self._peers[actor].on_demand:
                raise self._peers.absence(actor)
            with contextlib.suppress(LoadingError):  # it was unloaded again at once
                await self._peers.start(actor, evictable=model is not None, model=model)

    def _leave(self, actor: str) -> None:
        self._users[actor] -= 1
        if not self._users[actor]:
            self._peers.tell("residency", Used(actor, 0))
            self._start_expiry(actor)
            if unused := self._unused.pop(actor, None):
                unused.set()

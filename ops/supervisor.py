"""Runs in the driver: starts every actor, loads models through the planner, and restarts whatever dies."""

import asyncio
import contextlib
import logging
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from tandem.actors import cluster
from tandem.actors.actor import Message, Reply, in_background
from tandem.actors.errors import ActorLostError, RefusedError, StartupError, TandemError, first_line
from tandem.actors.messages.api import DeclaredClaim, Directory, Listen, NextWish, Peer
from tandem.actors.messages.llm import CancelAll
from tandem.actors.messages.model import EstimateClaim, Load, ModelInfo
from tandem.actors.messages.residency import Admit, Amend, Claim, Loaded, Release

log = logging.getLogger(__name__)

_LONGEST_BACKOFF_S = 30
_ON_DEMAND = ("decider", "worker")
_WITH_WEIGHTS = ("llm", "decider")


@dataclass(frozen=True, slots=True)
class Post:
    """An actor that may be wanted."""

    name: str
    kind: str
    factory: str
    arguments: tuple[Any, ...]
    download: Callable[[], object] | None = None  # run in the driver, where its progress can be seen


async def _in_daemon_thread(work: Callable[[], object]) -> None:
    """Unlike asyncio's own threads, this one does not hold up Ctrl-C."""
    done: Future[object] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    await asyncio.wrap_future(done)


class Supervisor:
    def __init__(self, posts: Mapping[str, Post], post_for: Callable[[str], Post]) -> None:
        """`post_for` describes an actor that is listed only while it runs: a worker's."""
        self._posts, self._post_for = dict(posts), post_for
        self._keepers: dict[str, asyncio.Task[None]] = {}
        self._claims: dict[str, Claim] = {}
        self._evictable: dict[str, bool] = {}
        self._version = 0
        self._changed = asyncio.Event()
        self.peers = {n: Peer(n, p.kind, "unloaded" if p.kind in _ON_DEMAND else "loading") for n, p in posts.items()}
        self.fatal: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def start(self) -> None:
        for post in self._posts.values():
            if post.kind not in _ON_DEMAND:
                self._start(post)
        in_background(self._grant_wishes())

    async def ask(self, name: str, message: Message[Reply]) -> Reply:
        """Waits for the actor to be ready, and asks its successor if it dies."""
        while True:
            if address := self.peers[name].address:
                with contextlib.suppress(ActorLostError):
                    return await address.ask(message)
            while self.peers[name].address is address:
                await self._changed.wait()

    def _start(self, post: Post) -> None:
        self._keepers[post.name] = in_background(self._keep(post))

    async def _stop(self, name: str) -> None:
        if keeper := self._keepers.pop(name, None):
            keeper.cancel()
            await asyncio.wait([keeper])
            self._publish(name, state="unloaded", address=None, pid=None, problem="")

    async def _grant_wishes(self) -> None:
        while True:
            wish = await self.ask("api", NextWish())
            if wish.name not in self._posts:
                post = self._posts[wish.name] = self._post_for(wish.name)
                self.peers[wish.name] = Peer(wish.name, post.kind, "unloaded")
            self._evictable[wish.name] = wish.evictable
            if wish.state == "unloaded":
                await self._stop(wish.name)
            elif wish.name not in self._keepers or self._keepers[wish.name].done():
                self._start(self._posts[wish.name])
            elif claim := self._claims.get(wish.name):
                self._claims[wish.name] = replace(claim, evictable=wish.evictable)
                await self.ask("residency", Amend(self._claims[wish.name]))

    async def _keep(self, post: Post) -> None:
        failures = 0
        while True:
            self._publish(post.name, state="loading", starts=self.peers[post.name].starts + 1)
            try:
                await self._run(post)
            except Exception as error:
                if not self._note_failure(post, error):
                    return
                failures += 1
                await asyncio.sleep(min(0.5 * 2**failures, _LONGEST_BACKOFF_S))
            else:
                failures = 0
                log.warning("The %s actor stopped; starting it again", post.name)
                self._publish(post.name, state="loading", address=None, restarts=self.peers[post.name].restarts + 1)

    def _note_failure(self, post: Post, error: Exception) -> bool:
        """Whether to try again."""
        if not isinstance(error, TandemError):
            log.error("The %s actor failed", post.name, exc_info=error)
        problem = (
            error.message
            if isinstance(error, TandemError)
            else f"{post.name} failed: {first_line(getattr(error, 'cause', error))}."
        )
        if isinstance(error, ActorLostError):
            problem = f"The {post.name} actor died while starting; the machine may be out of memory."
        state = "refused" if isinstance(error, RefusedError) else "failed"
        self._publish(post.name, state=state, address=None, pid=None, problem=problem)
        has_run = self.peers[post.name].restarts > 0
        if post.kind not in _ON_DEMAND and not has_run:
            if not self.fatal.done():
                self.fatal.set_exception(StartupError(problem))
            return False
        log.warning("Going on without %s: %s", post.name, problem)
        return has_run and post.kind != "worker"

    async def _run(self, post: Post) -> None:
        """One life of an actor. Returns when it dies, and raises if it never gets ready."""
        if post.download:
            await _in_daemon_thread(post.download)
        node = self._place(post)
        self._publish(post.name, node=node)
        address = cluster.spawn(post.name, node)
        death = in_background(address.relay_log())
        try:
            granted = (list(self._claims.values()),) if post.kind == "residency" else ()
            self._publish(post.name, pid=await address.build(post.factory, post.arguments + granted))
            model = await self._load(post, address) if post.kind in _WITH_WEIGHTS else None
            if post.kind == "api":
                await address.ask(Listen())
            self._publish(post.name, state="ready", address=address, model=model, problem="")
            await death
        finally:
            address.kill()
            self._clean_up_after(post)

    def _clean_up_after(self, post: Post) -> None:
        self._claims.pop(post.name, None)
        if post.kind in _WITH_WEIGHTS and (planner := self.peers["residency"].address):
            planner.tell(Release(post.name))
        if post.kind == "api":
            for peer in self.peers.values():
                if peer.kind == "llm" and peer.address:
                    peer.address.tell(CancelAll())

    def _place(self, post: Post) -> str:
        """Models go where there are fewest reasoners. The rest stays here, with the home and the users' folders."""
        if post.kind not in _WITH_WEIGHTS:
            return cluster.own_node()
        reasoners = Counter(peer.node for peer in self.peers.values() if peer.kind == "llm" and peer.name != post.name)
        return min(cluster.live_nodes(), key=reasoners.__getitem__)

    async def _load(self, post: Post, address: cluster.RayAddress) -> ModelInfo:
        if post.kind == "decider":  # the reasoner has the first call on memory
            while any(p.kind == "llm" and p.state == "loading" and not p.restarts for p in self.peers.values()):
                await self._changed.wait()
        needed = max(await address.ask(EstimateClaim()), await self.ask("api", DeclaredClaim(post.name)))
        claim = Claim(
            post.name, address, needed, self._evictable.get(post.name, False), self.peers[post.name].node or ""
        )
        while evicted := await self.ask("residency", Admit(claim)):
            for name in evicted:
                log.info("Unloading %s to make room for %s", name, post.name)
                await self._stop(name)
            await asyncio.sleep(0.5)  # their memory comes back as their processes end
        self._claims[post.name] = claim
        log.info("Loading %s", post.arguments[0])
        model = await address.ask(Load())
        await self.ask("residency", Loaded(post.name))
        return model

    def _publish(self, name: str, **changes: Any) -> None:
        self.peers[name] = replace(self.peers[name], **changes)
        self._version += 1
        if api := self.peers["api"].address:
            api.tell(Directory(self._version, dict(self.peers)))
        self._changed.set()
        self._changed = asyncio.Event()

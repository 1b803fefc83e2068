"""Runs in the driver: starts every actor, loads models through the planner, and replaces whatever dies or hangs."""

import asyncio
import contextlib
import logging
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import psutil

from tandem.actors import cluster
from tandem.actors.actor import Message, Reply, in_background
from tandem.actors.errors import (
    ActorLateError,
    ActorLostError,
    FailedError,
    RefusedError,
    StartupError,
    TandemError,
    first_line,
)
from tandem.actors.messages.api import (
    CHAT_KINDS,
    DeclaredClaim,
    DesiredState,
    Directory,
    Listen,
    NextDesiredState,
    Peer,
    Vacate,
)
from tandem.actors.messages.llm import CancelAll, PassGate
from tandem.actors.messages.model import EstimateClaim, Load, ModelInfo
from tandem.actors.messages.residency import Admit, Amend, Claim, Loaded, ReadLedger, Release
from tandem.ops.driver.watchdog import LocalProcess, Watchdog

log = logging.getLogger(__name__)

_MAX_BACKOFF_S = 30
_END_OF_PROCESS_S = 10
_ON_DEMAND = ("decider", "worker", "model", "retriever")
_LEASED = (*CHAT_KINDS, "retriever")  # the API actor knows who uses these
_WITH_WEIGHTS = (*_LEASED, "decider")


@dataclass(frozen=True, slots=True)
class ActorSpec:
    """An actor that may be wanted."""

    name: str
    kind: str
    factory: str
    arguments: tuple[Any, ...]
    # Run in the driver, where its progress can be seen.
    download: Callable[[], object] | None = None
    choose_factory: Callable[[], str] | None = None  # where only the model's files tell
    takes_turns: bool = False


async def _in_daemon_thread(work: Callable[[], Reply]) -> Reply:
    """Unlike asyncio's own threads, this one does not hold up Ctrl-C."""
    done: Future[Reply] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(done)


def _first_peer(name: str, kind: str) -> Peer:
    if kind in _ON_DEMAND:
        return Peer(name, kind, "unloaded", on_demand=True)
    return Peer(name, kind, "loading")


def _problem(name: str, error: Exception) -> str:
    if isinstance(error, ActorLostError):
        return f"The {name} actor died while starting; the machine may be out of memory."
    if isinstance(error, TandemError):
        return error.message
    return f"{name} failed: {first_line(getattr(error, 'cause', error))}."


class Supervisor:
    def __init__(self, specs: Mapping[str, ActorSpec], spec_for: Callable[[DesiredState], ActorSpec]) -> None:
        """`spec_for` describes an actor that is not known at the start: a worker's, or another model's."""
        self._specs = dict(specs)
        self._spec_for = spec_for
        self._monitors: dict[str, asyncio.Task[None]] = {}
        self._claims: dict[str, Claim] = {}
        self._evictable: dict[str, bool] = {}
        self._evictions: dict[str, asyncio.Task[None]] = {}
        self._version = 0
        self._changed = asyncio.Event()
        self.peers = {name: _first_peer(name, spec.kind) for name, spec in specs.items()}
        self.fatal: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def start(self) -> None:
        for spec in self._specs.values():
            if spec.kind not in _ON_DEMAND:
                self._start(spec)
        in_background(self._reconcile())

    async def ask(self, name: str, message: Message[Reply]) -> Reply:
        """Waits for the actor to be ready, and asks its successor if it dies."""
        while True:
            if address := self.peers[name].address:
                try:
                    return await address.ask(message)
                except ActorLateError:
                    continue
                except ActorLostError:
                    pass
            while self.peers[name].address is address:
                await self._changed.wait()

    def _start(self, spec: ActorSpec) -> None:
        self._monitors[spec.name] = in_background(self._monitor(spec))

    async def _stop(self, name: str) -> None:
        if monitor := self._monitors.pop(name, None):
            monitor.cancel()
            await asyncio.wait([monitor])
            self._publish(name, state="unloaded", address=None, pid=None, problem="", on_demand=True)

    def _evict(self, name: str) -> asyncio.Task[None]:
        """It goes on even if whoever wanted the room has left, since the model's new requests wait for its end."""
        if name not in self._evictions:
            self._evictions[name] = in_background(self._stop_when_unused(name))
        return self._evictions[name]

    async def _stop_when_unused(self, name: str) -> None:
        try:
            if self._specs[name].kind in _LEASED:
                await self.ask("api", Vacate(name))
            peer = self.peers[name]
            await self._stop(name)
        finally:
            del self._evictions[name]
        if peer.pid and peer.node == cluster.own_node():  # its memory comes back as its process ends
            with contextlib.suppress(psutil.Error):
                await asyncio.to_thread(LocalProcess(peer.pid).wait, _END_OF_PROCESS_S)

    async def _reconcile(self) -> None:
        while True:
            desired = await self.ask("api", NextDesiredState())
            if desired.name not in self._specs or desired.model:
                spec = self._specs[desired.name] = self._spec_for(desired)
                self.peers.setdefault(desired.name, _first_peer(desired.name, spec.kind))
            self._evictable[desired.name] = desired.evictable
            if desired.state == "unloaded" and self._specs[desired.name].kind in _LEASED:
                self._evict(desired.name)
            elif desired.state == "unloaded":
                await self._stop(desired.name)
            elif desired.name not in self._monitors or self._monitors[desired.name].done():
                self._start(self._specs[desired.name])
            elif claim := self._claims.get(desired.name):
                self._claims[desired.name] = replace(claim, evictable=desired.evictable)
                await self.ask("residency", Amend(self._claims[desired.name]))

    async def _monitor(self, spec: ActorSpec) -> None:
        failures = 0
        while True:
            self._publish(spec.name, state="loading", starts=self.peers[spec.name].starts + 1)
            try:
                await self._run(spec)
            except Exception as error:
                if not self._note_failure(spec, error):
                    return
                failures += 1
                await asyncio.sleep(min(0.5 * 2**failures, _MAX_BACKOFF_S))
            else:
                failures = 0
                log.warning("The %s actor stopped; starting it again", spec.name)
                restarts = self.peers[spec.name].restarts + 1
                self._publish(spec.name, state="loading", address=None, restarts=restarts)

    def _note_failure(self, spec: ActorSpec, error: Exception) -> bool:
        """Whether to try again."""
        if not isinstance(error, TandemError):
            log.error("The %s actor failed", spec.name, exc_info=error)
        problem = _problem(spec.name, error)
        state = "refused" if isinstance(error, RefusedError) else "failed"
        self._publish(spec.name, state=state, address=None, pid=None, problem=problem)
        peer = self.peers[spec.name]
        has_run = peer.restarts > 0
        if not (peer.on_demand or has_run):
            if not self.fatal.done():
                self.fatal.set_exception(StartupError(problem))
            return False
        log.warning("Going on without %s: %s", spec.name, problem)
        return has_run and (spec.kind == "decider" or not peer.on_demand)

    async def _run(self, spec: ActorSpec) -> None:
        """One instance of an actor. Returns when it dies, and raises if it never gets ready."""
        if spec.download:
            await _in_daemon_thread(spec.download)
        factory = await _in_daemon_thread(spec.choose_factory) if spec.choose_factory else spec.factory
        node = self._place(spec)
        self._publish(spec.name, node=node)
        address = cluster.spawn(spec.name, node)
        death = in_background(address.relay_log())
        watchdog = Watchdog(address.pulse, partial(self._note_problem, spec.name))
        if spec.kind != "api":
            watchdog.is_held_up = self._is_api_stopped
        watching = in_background(self._end_if_hung(address, watchdog))
        try:
            pid = await address.pid()
            self._publish(spec.name, pid=pid)
            if node == cluster.own_node():
                watchdog.process = LocalProcess(pid)
            arguments = spec.arguments
            if spec.kind == "residency":
                granted = list(self._claims.values())
                arguments += (granted,)
            if spec.kind in CHAT_KINDS:
                arguments += (await self._yielded_bytes(spec),)
            await address.build(factory, arguments)
            model = None
            if spec.kind in _WITH_WEIGHTS:
                model = await self._load(spec, address)
            if spec.kind == "api":
                await address.ask(Listen())
            self._publish(spec.name, state="ready", address=address, model=model, problem=watchdog.problem)
            watchdog.is_loading = False
            if spec.kind == "worker":  # its blocks may hold its mailbox, and have a time limit of their own
                watching.cancel()
            if model and model.awaits_gate:
                in_background(self._follow_the_gate(spec, address, model))
            await death
        except ActorLostError:
            if watching.done() and not watching.cancelled():
                raise FailedError(f"The {spec.name} actor hung while starting: {watching.result()}.") from None
            raise
        finally:
            watching.cancel()
            address.kill()
            if watchdog.process and watchdog.process.is_stopped():
                watchdog.process.kill()
            self._clean_up_after(spec)

    async def _follow_the_gate(self, spec: ActorSpec, address: cluster.RayAddress, model: ModelInfo) -> None:
        log.info("The quality gate goes on for %s while the machine is idle", model.name)
        try:
            has_passed = await address.ask(PassGate())
        except ActorLostError:  # its successor goes on from what is on record
            return
        if has_passed is None:
            log.warning("The quality gate died for %s, and runs again at its next start", model.name)
            self._publish(spec.name, model=replace(model, awaits_gate=False))
        elif has_passed:
            log.info("%s has passed the quality gate", model.name)
            self._publish(spec.name, model=replace(model, awaits_gate=False))
        else:
            log.warning("%s fails the quality gate, and is loaded again in a finer arithmetic", model.name)
            is_leaving_anyway = spec.name in self._evictions
            await self._evict(spec.name)
            if spec.name not in self._monitors and not is_leaving_anyway:
                self._start(spec)

    async def _yielded_bytes(self, spec: ActorSpec) -> dict[str, int]:
        """By device: what those hold who would make room for it. It sizes its cache before they do."""
        others = {name for name, claim in self._claims.items() if claim.takes_turns and spec.takes_turns}
        yielded: Counter[str] = Counter()
        for holding in await self.ask("residency", ReadLedger()) if others else ():
            if holding.name in others:
                yielded[holding.device] += holding.resident_bytes
        return dict(yielded)

    async def _end_if_hung(self, address: cluster.RayAddress, watchdog: Watchdog) -> str:
        """From here on a hung actor is a dead one: all who wait for it are told, and it is started again."""
        symptom = await watchdog.until_hung()
        log.error("The %s actor hangs: %s", address.name, symptom)
        self._publish(address.name, hangs=self.peers[address.name].hangs + 1)
        address.kill()
        if watchdog.process:
            watchdog.process.kill()
        return symptom

    def _is_api_stopped(self) -> bool:
        """Ray blocks an actor's event loop at the end of a stream, until the caller's process has taken every item."""
        if pid := self.peers["api"].pid:
            with contextlib.suppress(psutil.Error):
                return LocalProcess(pid).is_stopped()
        return False

    def _note_problem(self, name: str, problem: str) -> None:
        self._publish(name, problem=problem)

    def _clean_up_after(self, spec: ActorSpec) -> None:
        self._claims.pop(spec.name, None)
        if spec.kind in _WITH_WEIGHTS and (planner := self.peers["residency"].address):
            planner.tell(Release(spec.name))
        if spec.kind == "api":
            for peer in self._reasoners():
                if peer.address:
                    peer.address.tell(CancelAll())

    def _reasoners(self) -> list[Peer]:
        return [peer for peer in self.peers.values() if peer.kind in CHAT_KINDS]

    def _place(self, spec: ActorSpec) -> str:
        """Models go where there are fewest reasoners. The rest stays here, with the home and the users' folders."""
        if spec.kind not in ("llm", "decider"):
            return cluster.own_node()
        reasoners = Counter(peer.node for peer in self.peers.values() if peer.kind == "llm" and peer.name != spec.name)
        return min(cluster.live_nodes(), key=reasoners.__getitem__)

    def _is_served_model_starting(self) -> bool:
        return any(peer.state == "loading" and not (peer.restarts or peer.on_demand) for peer in self._reasoners())

    async def _load(self, spec: ActorSpec, address: cluster.RayAddress) -> ModelInfo:
        while spec.kind != "llm" and self._is_served_model_starting():  # it has the first call on memory
            await self._changed.wait()
        estimated_bytes = await address.ask(EstimateClaim())
        declared_bytes = await self.ask("api", DeclaredClaim(spec.name))
        claim = Claim(
            name=spec.name,
            address=address,
            bytes=max(estimated_bytes, declared_bytes),
            evictable=self._evictable.get(spec.name, False),
            node=self.peers[spec.name].node or "",
            takes_turns=spec.takes_turns,
        )
        while evicted := await self.ask("residency", Admit(claim)):
            for name in evicted:
                log.info("Unloading %s to make room for %s", name, spec.name)
            await asyncio.wait([self._evict(name) for name in evicted])
        self._claims[spec.name] = claim
        log.info("Loading %s", spec.arguments[0])
        model = await address.ask(Load())
        await self._amend_claim(spec.name, address)
        await self.ask("residency", Loaded(spec.name))
        return model

    async def _amend_claim(self, name: str, address: cluster.RayAddress) -> None:
        """A model that fails the int8 gate while it loads takes more than it was admitted with."""
        estimated_bytes = await address.ask(EstimateClaim())
        claim = self._claims[name]
        if estimated_bytes > claim.bytes:
            self._claims[name] = replace(claim, bytes=estimated_bytes)
            await self.ask("residency", Amend(self._claims[name]))

    def _publish(self, name: str, **changes: Any) -> None:
        self.peers[name] = replace(self.peers[name], **changes)
        self._version += 1
        if api := self.peers["api"].address:
            api.tell(Directory(self._version, dict(self.peers)))
        self._changed.set()
        self._changed = asyncio.Event()

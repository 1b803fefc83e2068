"""The API actor's mailbox."""

import asyncio
import contextlib
import gc
from collections.abc import Generator, Mapping

import uvicorn

from tandem.actors.actor import Actor, handles, in_background
from tandem.actors.local_models.model import ACTOR_PREFIX
from tandem.actors.messages.api import (
    AwaitReady,
    DeclaredClaim,
    DesiredState,
    Directory,
    Drain,
    Greeting,
    Listen,
    NextDesiredState,
    Vacate,
)
from tandem.actors.settings import GIB, MINILM, SELF, Settings
from tandem.api.app import build_app
from tandem.api.listener import bind
from tandem.api.services import Services
from tandem.packages.workforce.profile import WorkerProfile


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        yield  # signals are the driver's


class ApiActor(Actor):
    """Owns the socket, the window schedulers and the documents' snapshot.

    Its death costs the requests in flight.
    """

    _serving: asyncio.Task[None]

    def __init__(self, settings: Settings, roster: Mapping[str, WorkerProfile]) -> None:
        self.services = Services(settings, roster)
        self.services.start()
        config = uvicorn.Config(
            build_app(self.services),
            log_config=None,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            # Longer than clients keep theirs, or they write into a closing connection.
            timeout_keep_alive=75,
        )
        self._server = _Server(config)

    @handles(Directory)
    async def directory(self, message: Directory) -> None:
        peers = self.services.peers
        metrics = self.services.metrics
        before = {name: peers[name] for name in message.peers}
        peers.update(message)
        for name, earlier in before.items():
            peer = peers[name]
            metrics.restarts.labels(peer.kind).inc(peer.restarts - earlier.restarts)
            metrics.hangs.labels(peer.kind).inc(peer.hangs - earlier.hangs)

    @handles(Listen)
    async def listen(self, _: Listen) -> None:
        settings = self.services.settings
        self._serving = in_background(self._server.serve([bind(settings.host, settings.port)]))
        # Or each full collection walks every imported module, in the middle of somebody's request.
        gc.freeze()

    @handles(Drain)
    async def drain(self, message: Drain) -> None:
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=message.grace_s)
        if self.services.exporter:
            await asyncio.to_thread(self.services.exporter.flush)

    @handles(NextDesiredState)
    async def next_desired_state(self, _: NextDesiredState) -> DesiredState:
        return await self.services.peers.desired_states.get()

    @handles(Vacate)
    async def vacate(self, message: Vacate) -> None:
        await self.services.reasoners.leases.vacate(message.name)

    @handles(DeclaredClaim)
    async def declared_claim(self, message: DeclaredClaim) -> int:
        documents = self.services.documents
        await documents.loaded.wait()
        names = self._names_in_roles(message.name)
        roles = [role for role in documents.current.roles.roles.values() if role.mode != "off"]
        claims_gib = [role.memory_claim_gib for role in roles if role.served_by in names]
        return int(max(claims_gib, default=0) * GIB)

    def _names_in_roles(self, actor: str) -> set[str]:
        """A role served by `auto` is sized for Laya, so it does not count against the others."""
        if actor in self.services.settings.reasoner_names:
            return {SELF}
        if actor.startswith(ACTOR_PREFIX):
            return set()
        if actor == MINILM:
            return {MINILM}
        return {actor, "auto"}

    @handles(AwaitReady)
    async def await_ready(self, _: AwaitReady) -> Greeting:
        services = self.services
        while services.not_ready() or services.documents.catalog is None:  # noqa: ASYNC110 - once
            await asyncio.sleep(0.05)
        catalog = services.documents.catalog
        return Greeting(
            len(catalog.on_disk),
            catalog.own_count,
            catalog.problem_count,
            self._library_modes(),
            services.sign_in.code,
            await services.reasoners.served_route(),
        )

    def _library_modes(self) -> str:
        documents = self.services.documents.current
        profiles_by_mode: dict[str, list[str]] = {}
        for name, profile in documents.profiles.profiles.items():
            if profile.notes:
                mode = self.services.conductor.library_mode(profile, documents)
                profiles_by_mode.setdefault(mode, []).append(name)
        modes = sorted(profiles_by_mode.items(), reverse=True)
        said = "; ".join(f"{mode} for {', '.join(names)}" for mode, names in modes)
        if self.services.conductor.retrieves_own_skills(documents):
            return f"on for your own and those shown to help; of the others, {said}"
        return said

"""The API actor's mailbox."""

import asyncio
import contextlib
import gc
from collections.abc import Generator, Mapping

import uvicorn

from tandem.actors.actor import Actor, handles, in_background
from tandem.actors.messages.api import (
    AwaitReady,
    DeclaredClaim,
    DesiredState,
    Directory,
    Drain,
    Greeting,
    Listen,
    NextDesiredState,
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
    """Owns the socket, the window schedulers and the documents' snapshot. Its death costs the requests in flight."""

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
            timeout_keep_alive=75,  # longer than clients keep theirs, or they write into a closing connection
        )
        self._server = _Server(config)

    @handles(Directory)
    async def directory(self, message: Directory) -> None:
        peers = self.services.peers
        before = dict(peers.all)
        peers.update(message)
        for name, peer in peers.all.items():
            self.services.metrics.restarts.labels(peer.kind).inc(
                peer.restarts - (before[name].restarts if name in before else 0)
            )

    @handles(Listen)
    async def listen(self, _: Listen) -> None:
        settings = self.services.settings
        self._serving = in_background(self._server.serve([bind(settings.host, settings.port)]))
        gc.freeze()  # or each full collection walks every imported module, in the middle of somebody's request

    @handles(Drain)
    async def drain(self, message: Drain) -> None:
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=message.grace_s)

    @handles(NextDesiredState)
    async def next_desired_state(self, _: NextDesiredState) -> DesiredState:
        return await self.services.peers.desired_states.get()

    @handles(DeclaredClaim)
    async def declared_claim(self, message: DeclaredClaim) -> int:
        """A role served by `auto` is sized for Laya, so its claim does not count against MiniLM or the reasoner."""
        documents, name = self.services.documents, message.name
        await documents.loaded.wait()
        names = (
            {SELF} if name in self.services.settings.reasoner_names else {name} if name == MINILM else {name, "auto"}
        )
        roles = [
            role for role in documents.current.roles.roles.values() if role.mode != "off" and role.served_by in names
        ]
        return int(max((role.memory_claim_gib for role in roles), default=0) * GIB)

    @handles(AwaitReady)
    async def await_ready(self, _: AwaitReady) -> Greeting:
        services = self.services
        while services.not_ready() or services.documents.catalog is None:  # noqa: ASYNC110 - once, at start-up
            await asyncio.sleep(0.05)
        catalog, documents = services.documents.catalog, services.documents.current
        modes: dict[str, list[str]] = {}
        for name, profile in documents.profiles.profiles.items():
            if profile.notes:
                modes.setdefault(services.conductor.library_mode(profile, documents), []).append(name)
        mode = "; ".join(f"{mode} for {', '.join(names)}" for mode, names in sorted(modes.items(), reverse=True))
        return Greeting(len(catalog.on_disk), catalog.own_count, catalog.problem_count, mode, services.sign_in.code)

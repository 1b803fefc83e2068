"""The API actor's snapshot of the documents and of the library's catalog. A request reads it once and asks nobody."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace

from tandem.actors.actor import in_background
from tandem.actors.chat import Json
from tandem.actors.errors import ActorLostError, LoadingError, NotFoundError, RetryLaterError, UnprocessableError
from tandem.actors.messages.library import Catalog, NextCatalog, UsePackages
from tandem.actors.messages.store import ReadDocuments, ReadShipped, SaveDocument, Version
from tandem.actors.settings import Settings
from tandem.actors.store.documents import stale_base
from tandem.api.documents.checks import Fault, Surroundings, check
from tandem.api.documents.migration import Migration, plan_migration
from tandem.api.documents.whole import SHAPES, Documents, shipped_documents
from tandem.api.peers import Peers

MAX_FAULTS = 200


class FaultsError(UnprocessableError):
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults[:MAX_FAULTS]
        super().__init__(f"Nothing was saved. Mend: {'; '.join(map(str, self.faults))}.", param="document")


class LiveDocuments:
    def __init__(self, settings: Settings, peers: Peers) -> None:
        self._settings, self._peers = settings, peers
        self._current: Documents | None = None
        self._versions: dict[str, Version] = {}
        self.catalog: Catalog | None = None
        self.indexed = False  # whether the library's present instance has the packages document
        self.loaded = asyncio.Event()
        self.on_change: list[Callable[[], None]] = []

    @property
    def current(self) -> Documents:
        if self._current is None:
            raise LoadingError("The server is starting. Try again shortly.")
        return self._current

    def version(self, name: str) -> Version:
        if name not in SHAPES:
            raise NotFoundError(f"There is no document {name[:80]!r}; there are {', '.join(SHAPES)}.")
        if name not in self._versions:
            raise LoadingError("The server is starting. Try again shortly.")
        return self._versions[name]

    def start(self) -> None:
        in_background(self._follow_store())
        in_background(self._follow_library())

    def check(self, name: str, document: Json) -> tuple[Json, list[Fault]]:
        """The document with its defaults written out, if it has no faults."""
        self.version(name)
        engine = self._peers["llm"].model
        surroundings = Surroundings(
            self.catalog.on_disk if self.catalog else None,
            self._settings.decider_models,
            self._settings.backend,
            engine.tokenizer_sha256 if engine else "",
        )
        parsed, faults = check(name, document, self.current, surroundings)
        return (document if faults or parsed is None else parsed.model_dump(mode="json")), faults

    async def save(self, name: str, document: Json, base_version: int, note: str, applies: str | None = None) -> int:
        """`applies` is the proposal that this version carries out."""
        if base_version != (live := self.version(name).version):
            raise stale_base(name, base_version, live)
        document, faults = self.check(name, document)
        if faults:
            raise FaultsError(faults)
        return await self._store(SaveDocument(name, document, base_version, note, applies=applies))

    async def migrate(self, *, dry_run: bool) -> Migration:
        then = {name: await self._peers.ask("store", ReadShipped(name)) for name in SHAPES}
        migration = plan_migration({name: self.version(name) for name in SHAPES}, then, shipped_documents())
        for save in [] if dry_run else migration.saves:
            await self._store(save)
        return migration

    async def _store(self, save: SaveDocument) -> int:
        version = await self._peers.ask("store", save)
        self._adopt({save.name: Version(version, save.document, save.note, 0.0)})
        if save.name in ("packages", "router"):
            with contextlib.suppress(RetryLaterError):  # a library that comes back is given the live document
                self.catalog = await self._peers.ask("library", self._packages_in_use())
        return version

    def _adopt(self, versions: dict[str, Version]) -> None:
        newer = {n: v for n, v in versions.items() if n not in self._versions or v.version > self._versions[n].version}
        self._versions |= newer
        if self._current is None:
            self._current = Documents.parse({name: version.document for name, version in newer.items()})
        else:
            parsed = {name: SHAPES[name].model_validate(version.document) for name, version in newer.items()}
            self._current = replace(self._current, **parsed)  # type: ignore[arg-type]
        self.loaded.set()
        for listener in self.on_change:
            listener()

    def _packages_in_use(self) -> UsePackages:
        version = self._versions["packages"].version + self._versions["router"].version
        return UsePackages(version, self.current.packages, frozenset(self.current.router.classes))

    async def _follow_store(self) -> None:
        """Reads again after each restart: a save may have reached the disk while its answer was lost."""
        store = None
        while True:
            store = await self._peers.successor("store", store)
            with contextlib.suppress(ActorLostError):
                self._adopt(await self._peers.ask("store", ReadDocuments(shipped_documents())))
                self._peers.tell("library", self._packages_in_use())

    async def _follow_library(self) -> None:
        await self.loaded.wait()
        library = None
        while True:
            library = await self._peers.successor("library", library)
            with contextlib.suppress(RetryLaterError):
                self.catalog = await self._peers.ask("library", self._packages_in_use())
                self.indexed = True
                while True:
                    self.catalog = await self._peers.ask("library", NextCatalog(self.catalog.version))
            self.indexed = False

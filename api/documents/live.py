"""The API actor's snapshot of the documents and of the library's catalog.

A request reads it once and asks nobody.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from tandem.actors.actor import in_background
from tandem.actors.chat.request import Json
from tandem.actors.errors import LoadingError, NotFoundError, RetryLaterError, UnprocessableError
from tandem.actors.messages.library import Catalog, NextCatalog, UsePackages
from tandem.actors.messages.store import ReadDocuments, ReadShipped, SaveDocument, Version
from tandem.actors.settings import Settings
from tandem.actors.store.documents import stale_base
from tandem.api.documents.checks import Fault, Surroundings, check
from tandem.api.documents.migration import Migration, plan_migration
from tandem.api.documents.whole import SHAPES, Documents, shipped_documents
from tandem.api.peers import Peers
from tandem.library.skill import Skill

log = logging.getLogger(__name__)

MAX_FAULTS = 200


class FaultsError(UnprocessableError):
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults[:MAX_FAULTS]
        listed = "; ".join(map(str, self.faults))
        super().__init__(f"Nothing was saved. Mend: {listed}.", param="document")


class LiveDocuments:
    def __init__(self, settings: Settings, peers: Peers, workers: Collection[str], guards: Collection[str]) -> None:
        self._guards = guards
        self._workers = workers
        self._settings = settings
        self._peers = peers
        self.served_model = settings.model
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

    @property
    def skills(self) -> Mapping[str, Skill]:
        """Those that are the source of a package. There are none until the library answers."""
        if self.catalog is None:
            return {}
        return self.catalog.sources

    def version(self, name: str) -> Version:
        if name not in SHAPES:
            known = ", ".join(SHAPES)
            raise NotFoundError(f"There is no document {name[:80]!r}; there are {known}.")
        if name not in self._versions:
            raise LoadingError("The server is starting. Try again shortly.")
        return self._versions[name]

    def start(self) -> None:
        in_background(self._follow_store())
        in_background(self._follow_library())

    def with_drafts(self, drafts: Mapping[str, Json]) -> Documents:
        """As they would be once these were saved, in this order."""
        documents = self.current
        for name, draft in drafts.items():
            checked, faults = self.check(name, draft, documents)
            if faults:
                raise FaultsError(faults)
            documents = replace(documents, **{name: SHAPES[name].model_validate(checked)})  # type: ignore[arg-type]
        return documents

    def check(self, name: str, document: Json, others: Documents | None = None) -> tuple[Json, list[Fault]]:
        """The document with its defaults written out, if it has no faults."""
        self.version(name)
        engine = self._peers["llm"].model
        surroundings = Surroundings(
            skills=self.catalog.on_disk if self.catalog else None,
            deciders=self._settings.decider_models,
            backends=self._settings.backend,
            tokenizer_sha256=engine.tokenizer_sha256 if engine else "",
            workers=self._workers,
            guards=self._guards,
        )
        parsed, faults = check(name, document, others or self.current, surroundings)
        if faults or parsed is None:
            return document, faults
        return parsed.model_dump(mode="json"), []

    async def save(
        self,
        name: str,
        document: Json,
        base_version: int,
        note: str,
        applies: str | None = None,
    ) -> int:
        """`applies` is the proposal that this version carries out."""
        await self.save_together([SaveDocument(name, document, base_version, note, applies=applies)])
        return base_version + 1

    async def save_together(self, saves: Sequence[SaveDocument]) -> None:
        """All or none. Each is checked as if those before it were saved."""
        checked: list[SaveDocument] = []
        for save in saves:
            if save.base_version != (live_version := self.version(save.name).version):
                raise stale_base(save.name, save.base_version, live_version)
            earlier = self.with_drafts({one.name: one.document for one in checked})
            document, faults = self.check(save.name, save.document, earlier)
            if faults:
                raise FaultsError(faults)
            checked.append(replace(save, document=document))
        await self._store(checked)

    async def migrate(self, *, dry_run: bool) -> Migration:
        then = {name: await self._peers.ask("store", ReadShipped(name)) for name in SHAPES}
        live = {name: self.version(name) for name in SHAPES}
        migration = plan_migration(live, then, shipped_documents())
        if migration.saves and not dry_run:
            await self._store(migration.saves)
        return migration

    async def _store(self, saves: Sequence[SaveDocument]) -> None:
        await self._peers.ask("store", replace(saves[0], along_with=tuple(saves[1:])))
        self._adopt({save.name: Version(save.base_version + 1, save.document, save.note, 0.0) for save in saves})
        if any(save.name in ("packages", "router") for save in saves):
            # A library that comes back is given the live document.
            with contextlib.suppress(RetryLaterError):
                self.catalog = await self._peers.ask("library", self._packages_in_use())

    def _adopt(self, versions: dict[str, Version]) -> None:
        newer = {}
        for name, version in versions.items():
            held = self._versions.get(name)
            if held is None or version.version > held.version:
                self._versions[name] = version
                newer[name] = version.document
        if self._current is None:
            self._current = Documents.parse(newer)
        else:
            parsed = {name: SHAPES[name].model_validate(newer[name]) for name in newer}
            self._current = replace(self._current, **parsed)  # type: ignore[arg-type]
        self.loaded.set()
        for listener in self.on_change:
            listener()

    def _packages_in_use(self) -> UsePackages:
        version = self._versions["packages"].version + self._versions["router"].version
        return UsePackages(version, self.current.packages, frozenset(self.current.router.classes))

    async def _follow_store(self) -> None:
        """Reads again after each restart: a save may be on disk though its answer was lost."""
        store = None
        while True:
            store = await self._peers.successor("store", store)
            try:
                self._adopt(await self._peers.ask("store", ReadDocuments(shipped_documents())))
            except RetryLaterError as error:
                log.warning("The documents could not be read: %s", error.message)
                store = None  # so that it is asked again even if it lives on
                await asyncio.sleep(error.retry_after_s)
            else:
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
                    next_catalog = NextCatalog(self.catalog.version)
                    self.catalog = await self._peers.ask("library", next_catalog)
            self.indexed = False

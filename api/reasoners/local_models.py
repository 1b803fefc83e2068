"""The models on this machine, as they were a moment ago."""

import asyncio
import math
import time
from pathlib import Path

from tandem.actors.errors import StartupError
from tandem.actors.hub import model_folder
from tandem.actors.local_models.catalog import Catalog, read_catalog
from tandem.actors.local_models.model import ACTOR_PREFIX, LocalModel, model_at
from tandem.actors.settings import Settings
from tandem.api.peers import Peers

_FRESH_S = 2.0  # so that requests with unknown names cannot keep the disk busy


class LocalModels:
    def __init__(self, settings: Settings, peers: Peers) -> None:
        self._settings = settings
        self._peers = peers
        self._reading: asyncio.Future[None] | None = None
        self._read_at = -math.inf
        self._seen: dict[str, LocalModel] = {}  # by actor: a model may be loaded after its files have gone
        self.catalog = Catalog()
        self.served: LocalModel | None = None

    async def find(self, name: str) -> LocalModel | None:
        """The disk is not read for a model that is running, so no step of an agent waits for that."""
        known = self.catalog.find(name)
        if known and self._peers["llm" if self.is_served(known) else known.actor].address:
            return known
        return (await self.refresh()).find(name)

    async def last_read(self) -> Catalog:
        return self.catalog if self._reading and self._reading.done() else await self.refresh()

    async def refresh(self, *, at_once: bool = False) -> Catalog:
        if self._reading is None or at_once or (self._reading.done() and time.monotonic() - self._read_at > _FRESH_S):
            self._reading = asyncio.ensure_future(self._read())
        await asyncio.shield(self._reading)
        return self.catalog

    async def _read(self) -> None:
        try:
            self.catalog, self.served = await asyncio.to_thread(lambda: (read_catalog(self._settings), self._served()))
            self._seen |= {model.actor: model for model in self.catalog.models}
        finally:
            self._read_at = time.monotonic()

    def _served(self) -> LocalModel | None:
        if not self._settings.model or not self._settings.reasoner_names:
            return None
        try:
            return model_at(model_folder(self._settings.model, download=False), self._settings.model, "--model")
        except (StartupError, OSError):  # it may lie on another machine of a cluster
            return None

    def of_actor(self, actor: str | None) -> LocalModel | None:
        return self._seen.get(actor) if actor and actor.startswith(ACTOR_PREFIX) else None

    def is_served(self, model: LocalModel) -> bool:
        """The same files, and nothing in its table that the served model does not have too."""
        served = dict(self._settings) | self._settings.served_options.settings
        is_alike = all(served[key] == value for key, value in model.options.settings.items())
        return is_alike and self.served is not None and _is_same(model.path, self.served.path)


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False

"""The store actor's mailbox."""

import asyncio
import logging
import sqlite3
import time
from pathlib import Path
from typing import Any

from tandem.actors.actor import Actor, Message, Subscription, handles, in_background
from tandem.actors.chat import Json
from tandem.actors.errors import FailedError
from tandem.actors.messages import store
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.journal import JournalTable
from tandem.actors.store.schema import open_database
from tandem.actors.store.sessions import SessionTable

log = logging.getLogger(__name__)

_PRUNE_EVERY_S = 3600


class StoreActor(Actor):
    """Owns the SQLite database. Its death costs journal rows in flight; whatever it acknowledged is on disk."""

    def __init__(self, home: Path, retention_days: float) -> None:
        database = open_database(home)
        self._documents = DocumentTable(database)
        self._journal = JournalTable(database)
        self._sessions = SessionTable(database)
        in_background(self._prune(retention_days * 24 * 3600))

    async def receive(self, message: Message[Any] | Subscription[Any]) -> Any:
        try:
            return await super().receive(message)
        except sqlite3.OperationalError as error:
            raise FailedError(f"Nothing was saved: {error}. Check the disk that holds the home folder.") from None

    @handles(store.ReadDocuments)
    async def read_documents(self, message: store.ReadDocuments) -> dict[str, store.Version]:
        return self._documents.latest(message.shipped)

    @handles(store.SaveDocument)
    async def save_document(self, message: store.SaveDocument) -> int:
        return self._documents.save(message)

    @handles(store.ReadVersions)
    async def read_versions(self, message: store.ReadVersions) -> list[store.Version]:
        return self._documents.versions(message.name, message.limit, message.before)

    @handles(store.ReadShipped)
    async def read_shipped(self, message: store.ReadShipped) -> Json:
        return self._documents.shipped(message.name)

    @handles(store.AppendJournal)
    async def append_journal(self, message: store.AppendJournal) -> None:
        self._journal.append(message)

    @handles(store.ReadJournal)
    async def read_journal(self, message: store.ReadJournal) -> list[Json]:
        return self._journal.read(message)

    @handles(store.FindSession)
    async def find_session(self, message: store.FindSession) -> tuple[int, store.Session] | None:
        return self._sessions.find(message.chain, message.variant)

    @handles(store.SaveSession)
    async def save_session(self, message: store.SaveSession) -> store.Session:
        return self._sessions.save(message.key, message.variant, message.session)

    @handles(store.RenewGrant)
    async def renew_grant(self, message: store.RenewGrant) -> None:
        self._sessions.renew_grant(message.digest)

    @handles(store.CheckGrant)
    async def check_grant(self, message: store.CheckGrant) -> bool:
        return self._sessions.has_grant(message.digest)

    async def _prune(self, retention_s: float) -> None:
        while True:
            try:
                self._sessions.prune(time.time() - retention_s)
                while self._journal.prune_some(time.time() - retention_s):  # noqa: ASYNC110 - lets messages in between
                    await asyncio.sleep(0.05)
            except sqlite3.OperationalError as error:
                log.warning("Old rows could not be pruned: %s", error)
            await asyncio.sleep(_PRUNE_EVERY_S)

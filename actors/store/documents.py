"""The documents and their history. A version is never changed or removed."""

import json
import sqlite3
import time
from collections.abc import Mapping
from itertools import chain, islice, pairwise

from tandem.actors.chat.request import Json
from tandem.actors.errors import ConflictError
from tandem.actors.messages.store import SaveDocument, Version
from tandem.actors.store.proposals import record_decision
from tandem.actors.store.schema import durably


class DocumentTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def latest(self, shipped: Mapping[str, Json]) -> dict[str, Version]:
        for name, document in shipped.items():
            if not self.versions(name, 1):
                first = SaveDocument(
                    name,
                    document,
                    base_version=0,
                    note="As shipped",
                    shipped=document,
                )
                self.save(first)
        return {name: self.versions(name, 1)[0] for name in shipped}

    def versions(self, name: str, limit: int, before: int | None = None) -> list[Version]:
        rows = self._database.execute(
            "SELECT version, document, note, created_at FROM documents WHERE name = ? AND version < ? "
            "ORDER BY version DESC LIMIT ?",
            (name, before or 2**62, limit),
        )
        return [Version(version, json.loads(text), note, at) for version, text, note, at in rows]

    def package_versions(self, package: str, limit: int, before: int | None = None) -> list[Version]:
        rows = self._database.execute(
            "SELECT version, coalesce((SELECT value FROM json_each(document, '$.packages') WHERE key = ?), '{}'), "
            "note, created_at FROM documents WHERE name = 'packages' AND version < ? ORDER BY version DESC",
            (package, before or 2**62),
        )
        versions = (Version(version, json.loads(entry), note, at) for version, entry, note, at in rows)
        pairs = pairwise(chain(versions, [Version(0, {}, "", 0)]))
        return list(islice((later for later, earlier in pairs if later.document != earlier.document), limit))

    def shipped(self, name: str) -> Json:
        query = "SELECT document FROM shipped WHERE name = ?"
        (text,) = self._database.execute(query, (name,)).fetchone()
        document: Json = json.loads(text)
        return document

    def save(self, save: SaveDocument) -> int:
        saved_at = time.time()
        with durably(self._database):
            for one in (save, *save.along_with):
                self._insert(one, saved_at)
        return save.base_version + 1

    def _insert(self, save: SaveDocument, saved_at: float) -> None:
        live = self._live_version(save.name)
        if save.base_version != live:
            raise stale_base(save.name, save.base_version, live)
        row = (save.name, live + 1, json.dumps(save.document), save.note, saved_at)
        self._database.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", row)
        if save.shipped is not None:
            self._database.execute("REPLACE INTO shipped VALUES (?, ?)", (save.name, json.dumps(save.shipped)))
        if save.applies:
            record_decision(self._database, save.applies, "applied", live + 1)

    def _live_version(self, name: str) -> int:
        query = "SELECT coalesce(max(version), 0) FROM documents WHERE name = ?"
        (version,) = self._database.execute(query, (name,)).fetchone()
        return int(version)


def stale_base(name: str, base: int, live: int) -> ConflictError:
    message = f"This edit of `{name}` is based on version {base}, but {live} is live. Read it again, and redo the edit."
    return ConflictError(message, param="base_version")

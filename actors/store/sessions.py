"""Conversations' notes, found by hashes of their histories. A note's text is kept once, however many turns hold it."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Sequence

from tandem.actors.chat import Json
from tandem.actors.messages.store import Session

GRANT_TTL_S = 24 * 3600


class SessionTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, chain: Sequence[str], fingerprint: str) -> tuple[int, Session] | None:
        for place in reversed(range(len(chain))):
            session = self._read(chain[place], fingerprint, any_fingerprint=place < len(chain) - 1)
            if session:
                return place, session
        return None

    def save(self, key: str, fingerprint: str, session: Session) -> Session:
        if first := self._read(key, fingerprint, any_fingerprint=False):
            return first
        now = time.time()
        digests = {text: hashlib.sha256(text.encode()).hexdigest()[:32] for _, text in session.notes}
        record = {
            "id": session.id,
            "class": session.turn_class,
            "live": session.live,
            "notes": [(place, digests[text]) for place, text in session.notes],
            "grant": session.grant,
            "latest_packages": session.latest_packages,
        }
        with self._database:
            self._database.executemany(
                "INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET used_at = excluded.used_at",
                [(digest, text, now) for text, digest in digests.items()],
            )
            self._database.execute(
                "REPLACE INTO sessions VALUES (?, ?, ?, ?)", (key, fingerprint, json.dumps(record), now)
            )
        return session

    def renew_grant(self, digest: str) -> None:
        with self._database:
            self._database.execute("REPLACE INTO grants VALUES (?, ?)", (digest, time.time()))

    def has_grant(self, digest: str) -> bool:
        query = "SELECT 1 FROM grants WHERE digest = ? AND used_at > ?"
        return self._database.execute(query, (digest, time.time() - GRANT_TTL_S)).fetchone() is not None

    def save_steps(self, key: str, steps: list[Json]) -> None:
        with self._database:
            self._database.execute("REPLACE INTO worker_steps VALUES (?, ?, ?)", (key, json.dumps(steps), time.time()))

    def read_steps(self, keys: Sequence[str]) -> dict[str, list[Json]]:
        found = "WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._database.execute(f"SELECT key, steps FROM worker_steps {found}", (json.dumps(keys),))
        return {key: json.loads(steps) for key, steps in rows}

    def prune(self, before: float) -> None:
        """A note is used at least as late as any session that holds it, so none is left dangling."""
        with self._database:
            for table in ("sessions", "notes", "grants", "worker_steps"):
                self._database.execute(f"DELETE FROM {table} WHERE used_at < ?", (before,))

    def _read(self, key: str, fingerprint: str, *, any_fingerprint: bool) -> Session | None:
        """Format 1 calls the fingerprint's column `variant`."""
        row = self._database.execute(
            "SELECT session FROM sessions WHERE key = ? AND (variant = ? OR ?) "
            "ORDER BY variant = ? DESC, rowid LIMIT 1",
            (key, fingerprint, any_fingerprint, fingerprint),
        ).fetchone()
        if row is None:
            return None
        record = json.loads(row[0])
        notes = tuple(
            (place, self._database.execute("SELECT text FROM notes WHERE digest = ?", (digest,)).fetchone()[0])
            for place, digest in record["notes"]
        )
        live, latest = tuple(record["live"]), tuple(record["latest_packages"])
        return Session(record["id"], record["class"], live, notes, record["grant"], latest)

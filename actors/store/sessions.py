"""Conversations' notes, found by hashes of their histories. A note's text is kept once, however many turns hold it."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Sequence

from tandem.actors.chat.request import Json
from tandem.actors.messages.store import OPENING, Session

GRANT_TTL_S = 24 * 3600

_SAVE_NOTE = "INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET used_at = excluded.used_at"
# Another fingerprint serves a chat whose tools have changed on the way.
_FIND = """
SELECT session FROM sessions
WHERE key = :key AND (variant = :own OR :any AND (variant = :own || :opening OR variant NOT LIKE '%' || :opening))
ORDER BY variant = :own DESC, variant = :own || :opening DESC, rowid LIMIT 1
"""


class SessionTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, chain: Sequence[str], fingerprint: str) -> tuple[int, Session] | None:
        for place in reversed(range(len(chain))):
            is_earlier = place < len(chain) - 1
            session = self._read(chain[place], fingerprint, any_fingerprint=is_earlier)
            if session:
                return place, session
        return None

    def save(self, key: str, fingerprint: str, session: Session, *, replaces: bool = False) -> Session:
        if not replaces and (first := self._read(key, fingerprint, any_fingerprint=False)):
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
        notes = [(digest, text, now) for text, digest in digests.items()]
        row = (key, fingerprint, json.dumps(record), now)
        with self._database:
            self._database.executemany(_SAVE_NOTE, notes)
            self._database.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?)", row)
        return session

    def renew_grant(self, digest: str) -> None:
        with self._database:
            self._database.execute("REPLACE INTO grants VALUES (?, ?)", (digest, time.time()))

    def has_grant(self, digest: str) -> bool:
        query = "SELECT 1 FROM grants WHERE digest = ? AND used_at > ?"
        row = self._database.execute(query, (digest, time.time() - GRANT_TTL_S)).fetchone()
        return row is not None

    def save_steps(self, key: str, steps: list[Json]) -> None:
        row = (key, json.dumps(steps), time.time())
        with self._database:
            self._database.execute("REPLACE INTO worker_steps VALUES (?, ?, ?)", row)

    def read_steps(self, keys: Sequence[str]) -> dict[str, list[Json]]:
        query = "SELECT key, steps FROM worker_steps WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._database.execute(query, (json.dumps(keys),))
        return {key: json.loads(steps) for key, steps in rows}

    def prune(self, before: float) -> None:
        """A note is used at least as late as any session that holds it, so none is left dangling."""
        with self._database:
            for table in ("sessions", "notes", "grants", "worker_steps"):
                self._database.execute(f"DELETE FROM {table} WHERE used_at < ?", (before,))

    def _read(self, key: str, fingerprint: str, *, any_fingerprint: bool) -> Session | None:
        """Format 1 calls the fingerprint's column `variant`."""
        wanted = {"key": key, "own": fingerprint, "any": any_fingerprint, "opening": OPENING}
        row = self._database.execute(_FIND, wanted).fetchone()
        if row is None:
            return None
        record = json.loads(row[0])
        notes = [(place, self._note_text(digest)) for place, digest in record["notes"]]
        return Session(
            id=record["id"],
            turn_class=record["class"],
            live=tuple(record["live"]),
            notes=tuple((place, text) for place, text in notes if text),
            grant=record["grant"],
            latest_packages=tuple(record["latest_packages"]),
        )

    def _note_text(self, digest: str) -> str:
        """Empty for one that was lost with a damaged database."""
        row = self._database.execute("SELECT text FROM notes WHERE digest = ?", (digest,)).fetchone()
        return str(row[0]) if row else ""

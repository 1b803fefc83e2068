"""What the server decided, a row at a time. Rows hold hashes and lengths of users' text, never the text."""

import json
import sqlite3

from tandem.actors.chat import Json
from tandem.actors.messages.store import AppendJournal, ReadJournal

_ROWS_PRUNED_AT_ONCE = 5_000


class JournalTable:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def append(self, row: AppendJournal) -> None:
        with self._database:
            values = (row.at, row.kind, json.dumps(row.fields))
            self._database.execute("INSERT INTO journal (at, kind, fields) VALUES (?, ?, ?)", values)

    def read(self, query: ReadJournal) -> list[Json]:
        of_kind = "AND kind = :kind" if query.kind else ""
        rows = self._database.execute(
            f"SELECT id, at, kind, fields FROM journal WHERE id < :before {of_kind} ORDER BY id DESC LIMIT :limit",
            {"before": query.before or 2**62, "kind": query.kind, "limit": query.limit},
        )
        return [{"id": row_id, "at": at, "kind": kind} | json.loads(fields) for row_id, at, kind, fields in rows]

    def prune_some(self, before: float) -> bool:
        """Whether there may be more. It looks only at the oldest rows, so it never holds the store up."""
        with self._database:
            deleted = self._database.execute(
                "DELETE FROM journal WHERE at < ? AND id IN (SELECT id FROM journal ORDER BY id LIMIT ?)",
                (before, _ROWS_PRUNED_AT_ONCE),
            )
        return deleted.rowcount > 0

"""What the server decided, a row at a time. Rows hold hashes and lengths of users' text, never the text."""

import json
import sqlite3
import time

from tandem.actors.chat import Json
from tandem.actors.messages.store import AppendJournal, ReadJournal

_ROWS_PRUNED_AT_ONCE = 2_000
_HOUR_S = 3600


def _tags(kind: str, fields: Json) -> set[str]:
    named = {f"{key}:{fields[key]}" for key in ("class", "session") if fields.get(key)}
    named |= {f"package:{name}" for name in fields.get("packages", ())}
    return named | {f"{kind}/{tag}" for tag in named}


class JournalTable:
    """Tags and hourly counts are kept as rows come, so that no reading scans the journal."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def append(self, *rows: AppendJournal) -> None:
        execute, execute_many = self._database.execute, self._database.executemany
        with self._database:
            for row in rows:
                values = (row.at, row.kind, json.dumps(row.fields))
                row_id = execute("INSERT INTO journal (at, kind, fields) VALUES (?, ?, ?)", values).lastrowid
                execute_many(
                    "REPLACE INTO journal_tags VALUES (?, ?)", [(tag, row_id) for tag in _tags(row.kind, row.fields)]
                )
                if row.kind == "turn" and not row.fields.get("shadow"):
                    execute_many(
                        "INSERT INTO package_uses VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                        [(int(row.at // _HOUR_S), name) for name in row.fields.get("packages", ())],
                    )

    def read(self, query: ReadJournal) -> list[Json]:
        source = "journal_tags CROSS JOIN journal USING (id) WHERE tag = :tag AND" if query.tag else "journal WHERE"
        of_kind = "AND kind = :kind" if query.kind else ""
        rows = self._database.execute(
            f"SELECT id, at, kind, fields FROM {source} id < :before {of_kind} ORDER BY id DESC LIMIT :limit",
            {
                "before": query.before or 2**62,
                "kind": query.kind,
                "limit": query.limit,
                "tag": f"{query.kind}/{query.tag}" if query.kind else query.tag,
            },
        )
        return [json.loads(fields) | {"id": row_id, "at": at, "kind": kind} for row_id, at, kind, fields in rows]

    def package_uses(self, hours: int) -> dict[str, int]:
        query = "SELECT name, sum(count) FROM package_uses WHERE hour > ? GROUP BY name"
        return dict(self._database.execute(query, (time.time() // _HOUR_S - hours,)))

    def prune_some(self, before: float) -> bool:
        """Whether there may be more. It looks only at the oldest rows, so it never holds the store up."""
        oldest = self._database.execute(
            "SELECT id, at, kind, fields FROM journal ORDER BY id LIMIT ?", (_ROWS_PRUNED_AT_ONCE,)
        )
        old = {row_id: _tags(kind, json.loads(fields)) for row_id, at, kind, fields in oldest if at < before}
        with self._database:
            tags = [(tag, row_id) for row_id, own in old.items() for tag in own]
            self._database.executemany("DELETE FROM journal_tags WHERE tag = ? AND id = ?", tags)
            self._database.executemany("DELETE FROM journal WHERE id = ?", [(row_id,) for row_id in old])
            self._database.execute("DELETE FROM package_uses WHERE hour < ?", (before // _HOUR_S,))
        return bool(old)

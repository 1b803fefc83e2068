"""What the server decided, a row at a time. Rows hold hashes and lengths of users' text, never the text."""

import json
import sqlite3
import time
from bisect import bisect_left

from tandem.actors.chat.request import Json
from tandem.actors.messages.store import AppendJournal, ReadJournal

_ROWS_PRUNED_AT_ONCE = 2_000
_MAX_TAGS_MATCHED = 50
_NO_END = 2**62
_HOUR_S = 3600
_COUNT_USE = "INSERT INTO package_uses VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1"


def _tags(kind: str, fields: Json) -> set[str]:
    named = {f"{key}:{fields[key]}" for key in ("class", "session", "profile", "guard") if fields.get(key)}
    named |= {f"package:{name}" for name in fields.get("packages", ())}
    named |= {f"guard:{name}" for name in fields.get("guards", ())}
    return named | {f"{kind}/{tag}" for tag in named}


class JournalTable:
    """Tags and hourly counts are kept as rows come, so that no reading scans the journal."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def append(self, *rows: AppendJournal) -> None:
        with self._database:
            for row in rows:
                self._insert(row)
                if row.kind == "turn" and not row.fields.get("shadow"):
                    self._count_uses(row)

    def _insert(self, row: AppendJournal) -> None:
        insert = "INSERT INTO journal (at, kind, fields) VALUES (?, ?, ?)"
        cursor = self._database.execute(insert, (row.at, row.kind, json.dumps(row.fields)))
        tags = [(tag, cursor.lastrowid) for tag in _tags(row.kind, row.fields)]
        self._database.executemany("REPLACE INTO journal_tags VALUES (?, ?)", tags)

    def _count_uses(self, row: AppendJournal) -> None:
        hour = int(row.at // _HOUR_S)
        uses = [(hour, name) for name in row.fields.get("packages", ())]
        self._database.executemany(_COUNT_USE, uses)

    def read(self, query: ReadJournal) -> list[Json]:
        first_id = self._first_id_from(query.since) if query.since else 0
        end_id = min(query.before or _NO_END, self._first_id_from(query.until) if query.until else _NO_END)
        source = "journal"
        conditions = ["id >= :first AND id < :end"]
        tags = [""]
        if query.tag:
            source = "journal_tags CROSS JOIN journal USING (id)"
            conditions.insert(0, "tag = :tag")
            tag = f"{query.kind}/{query.tag}" if query.kind else query.tag
            tags = self._tags_like(tag) if query.loosely else [tag]
        if query.kind:
            conditions.append("kind = :kind")
        select = f"SELECT id, at, kind, fields FROM {source} WHERE {' AND '.join(conditions)} ORDER BY id DESC LIMIT :n"
        given = {"first": first_id, "end": end_id, "kind": query.kind, "n": query.limit}
        found = {row for tag in tags for row in self._database.execute(select, given | {"tag": tag})}
        newest = sorted(found, reverse=True)[: query.limit]
        return [json.loads(fields) | {"id": row_id, "at": at, "kind": kind} for row_id, at, kind, fields in newest]

    def _tags_like(self, wanted: str) -> list[str]:
        """Steps from each distinct tag to the next, since one may have a million rows."""
        family, _, words = wanted.partition(":")
        words = words.casefold()
        prefix = f"{family}:{words if family.endswith('session') else ''}"
        tags: list[str] = []
        row = self._database.execute("SELECT min(tag) FROM journal_tags WHERE tag >= ?", (prefix,)).fetchone()
        while row[0] and row[0].startswith(prefix) and len(tags) < _MAX_TAGS_MATCHED:
            if words in row[0].partition(":")[2].casefold():
                tags.append(row[0])
            row = self._database.execute("SELECT min(tag) FROM journal_tags WHERE tag > ?", row).fetchone()
        return tags

    def _first_id_from(self, moment: float) -> int:
        """Rows are in the order of their times, so none needs an index."""
        (last_id,) = self._database.execute("SELECT coalesce(max(id), 0) FROM journal").fetchone()

        def time_of(row_id: int) -> float:
            query = "SELECT at FROM journal WHERE id >= ? ORDER BY id LIMIT 1"
            return float(self._database.execute(query, (row_id,)).fetchone()[0])

        return bisect_left(range(last_id + 1), moment, key=time_of) if last_id else 0

    def count(self, tag: str) -> int:
        return int(self._database.execute("SELECT count(*) FROM journal_tags WHERE tag = ?", (tag,)).fetchone()[0])

    def package_uses(self, hours: int) -> dict[str, int]:
        query = "SELECT name, sum(count) FROM package_uses WHERE hour > ? GROUP BY name"
        return dict(self._database.execute(query, (time.time() // _HOUR_S - hours,)))

    def prune_some(self, before: float) -> bool:
        """Whether there may be more. It looks only at the oldest rows, so it never holds the store up."""
        oldest = self._database.execute(
            "SELECT id, at, kind, fields FROM journal ORDER BY id LIMIT ?", (_ROWS_PRUNED_AT_ONCE,)
        )
        ids = []
        tags = []
        for row_id, at, kind, fields in oldest:
            if at < before:
                ids.append((row_id,))
                tags += [(tag, row_id) for tag in _tags(kind, json.loads(fields))]
        with self._database:
            self._database.executemany("DELETE FROM journal_tags WHERE tag = ? AND id = ?", tags)
            self._database.executemany("DELETE FROM journal WHERE id = ?", ids)
            self._database.execute("DELETE FROM package_uses WHERE hour < ?", (before // _HOUR_S,))
        return bool(ids)

"""Finding damage in the database, and a stand-in that lets chats go on while the file stays as it is."""

import contextlib
import sqlite3
from pathlib import Path

from tandem.actors.errors import first_line
from tandem.actors.store.schema import DATABASE, is_damage, migrate, read_only

# Notes come before the sessions that hold them. The journal is too large, and no chat needs it.
_SALVAGED = ("documents", "shipped", "notes", "sessions", "grants", "worker_steps", "proposal_decisions", "evals")


def find_damage(home: Path, *, thorough: bool = False) -> str:
    """SQLite's first complaint, or nothing. `thorough` also holds each index against its table."""
    if not (home / DATABASE).exists():
        return ""
    check = "integrity_check" if thorough else "quick_check"
    try:
        with read_only(home) as database:
            (finding,) = database.execute(f"PRAGMA {check}(1)").fetchone()
    except sqlite3.Error as error:
        return first_line(error) if is_damage(error) else ""
    return "" if finding == "ok" else str(finding).splitlines()[-1]


def describe_damage(home: Path, damage: str) -> str:
    return f"{home / DATABASE} is damaged ({damage}); stop the server, and restore a backup or move the file away."


def stand_in(home: Path) -> sqlite3.Connection:
    """A temporary database with all the rows that can still be read."""
    database = sqlite3.connect("")
    migrate(database)
    with contextlib.suppress(sqlite3.Error), read_only(home) as damaged:
        for table in _SALVAGED:
            with database, contextlib.suppress(sqlite3.Error):
                for row in damaged.execute(f"SELECT * FROM {table}"):
                    database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return database

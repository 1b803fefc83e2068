"""The database's format. MIGRATIONS only ever grows: a home's version is the number of them that it has had."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from tandem.actors.errors import StartupError

DATABASE = "tandem.db"

_FIRST_TABLES = """
CREATE TABLE documents (
    name TEXT NOT NULL, version INTEGER NOT NULL, document TEXT NOT NULL, note TEXT NOT NULL, created_at REAL NOT NULL,
    PRIMARY KEY (name, version)
);
CREATE TABLE shipped (name TEXT PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, fields TEXT NOT NULL);
CREATE INDEX journal_by_kind ON journal (kind, id);
CREATE TABLE sessions (
    key TEXT NOT NULL, variant TEXT NOT NULL, session TEXT NOT NULL, used_at REAL NOT NULL, UNIQUE (key, variant)
);
CREATE INDEX sessions_by_use ON sessions (used_at);
CREATE TABLE notes (digest TEXT PRIMARY KEY, text TEXT NOT NULL, used_at REAL NOT NULL);
CREATE TABLE grants (digest TEXT PRIMARY KEY, used_at REAL NOT NULL);
CREATE TABLE journal_tags (tag TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (tag, id)) WITHOUT ROWID;
CREATE TABLE package_uses (hour INTEGER NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (hour, name));
CREATE TABLE proposal_decisions (id TEXT PRIMARY KEY, status TEXT NOT NULL, version INTEGER, at REAL NOT NULL);
CREATE TABLE worker_steps (key TEXT PRIMARY KEY, steps TEXT NOT NULL, used_at REAL NOT NULL);
CREATE TABLE evals (
    package TEXT NOT NULL, text_sha256 TEXT NOT NULL, model TEXT NOT NULL, result TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (package, text_sha256, model)
);
"""

_EFFECTS = "CREATE TABLE effects (digest TEXT PRIMARY KEY, probabilities TEXT NOT NULL);"


def _without_switches(names: str) -> str:
    """Takes the switches of checks that are gone out of every version of the profiles, so that each can be restored."""
    paths = ", ".join(f"'$.guards.{name}'" for name in names.split())
    profiles = f"SELECT json_group_object(key, json_remove(value, {paths})) FROM json_each(document, '$.profiles')"
    change = f"SET document = json_set(document, '$.profiles', json(({profiles})))"
    where = "WHERE name = 'profiles' AND json_valid(document)"
    return f"UPDATE documents {change} {where}; UPDATE shipped {change} {where};"


MIGRATIONS = [
    _FIRST_TABLES,
    _EFFECTS
    + _without_switches(
        "after_failure blind_batch first_call gave_up guessed_path hints idle_write no_call nothing_done only_asked "
        "page_check silent_failure survey unasked_change unfinished wrong_date wrong_tool"
    ),
]


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def read_only(home: Path) -> contextlib.AbstractContextManager[sqlite3.Connection]:
    # Even a read-only connection leaves files beside a WAL database,
    # unless it is told that nothing is pending.
    mode = "immutable=1"
    if (home / f"{DATABASE}-wal").exists():
        mode = "mode=ro"
    return contextlib.closing(sqlite3.connect(f"{(home / DATABASE).absolute().as_uri()}?{mode}", uri=True))


def check_version(home: Path) -> None:
    """Changes nothing in the home. A damaged database passes, since a server can do without it."""
    path = home / DATABASE
    if not path.exists():
        return
    try:
        with read_only(home) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.Error as error:
        if is_damage(error):
            return
        raise StartupError(f"{path} cannot be opened ({error}); restore it, or choose another --home.") from None
    if version > len(MIGRATIONS):
        raise StartupError(
            f"{home} was written by a newer Tandem (format {version}); upgrade, or choose another --home."
        )


def migrate(database: sqlite3.Connection) -> None:
    (done,) = database.execute("PRAGMA user_version").fetchone()
    for version, script in enumerate(MIGRATIONS[done:], start=done + 1):
        database.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")


def open_database(home: Path) -> sqlite3.Connection:
    check_version(home)
    try:
        database = sqlite3.connect(home / DATABASE)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        migrate(database)
    except sqlite3.Error as error:
        raise StartupError(f"{home / DATABASE} cannot be opened for writing: {error}.") from None
    return database


@contextlib.contextmanager
def durably(database: sqlite3.Connection) -> Iterator[None]:
    """A transaction that survives a power cut, which journal rows need not."""
    database.execute("PRAGMA synchronous = FULL")
    try:
        with database:
            yield
    finally:
        database.execute("PRAGMA synchronous = NORMAL")

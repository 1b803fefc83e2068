"""`tandem backup`: a whole copy of a home, taken while its server may be running."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
from pathlib import Path

from tandem.actors.errors import TandemError
from tandem.actors.store.damage import describe_damage, find_damage
from tandem.actors.store.schema import DATABASE, check_version

# What a server makes again by itself, and the database, which SQLite copies.
_LEFT_OUT = {
    *("cache", "gate", "int8-gate", "kernels", "packed", "prompt-cache", "ray-token", "server.lock"),
    *("server.log", "server.log.1", "server.pid"),
    *(f"{DATABASE}{suffix}" for suffix in ("", "-wal", "-shm")),
}


def back_up(home: Path, target: Path) -> None:
    """`target` becomes a home. It appears whole, or not at all."""
    target = target.resolve()
    if not (home / DATABASE).exists():
        raise TandemError(f"{home} has no {DATABASE}, so it is no home; give --home.")
    if target.exists():
        raise TandemError(f"{target} exists, and is never overwritten; name a new folder.")
    if target.is_relative_to(home.resolve()):
        raise TandemError(f"{target} is inside the home; name a folder elsewhere.")
    check_version(home)
    if damage := find_damage(home):
        raise TandemError(describe_damage(home, damage))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
        draft = Path(scratch) / "home"
        draft.mkdir(mode=0o700)
        # The database comes first, so that each proposal that it has decided is among the files.
        _copy_database(home, draft)
        for entry in home.iterdir():
            if entry.name not in _LEFT_OUT:
                _copy(entry, draft / entry.name)
        os.sync()
        draft.rename(target)


def _copy_database(home: Path, draft: Path) -> None:
    """In one step, and so as of one moment; a server goes on writing meanwhile."""
    try:
        with (
            contextlib.closing(sqlite3.connect(home / DATABASE)) as live,
            contextlib.closing(sqlite3.connect(draft / DATABASE)) as copy,
        ):
            live.backup(copy)
    except sqlite3.Error as error:
        raise TandemError(f"{home / DATABASE} could not be copied: {error}.") from None


def _copy(entry: Path, copy: Path) -> None:
    if entry.is_dir():
        shutil.copytree(entry, copy, copy_function=_copy_file, ignore_dangling_symlinks=True)
    else:
        _copy_file(entry, copy)


def _copy_file(source: str | Path, copy: str | Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # deleted since it was listed
        shutil.copy2(source, copy)

"""The home folder: its lock against a second server, and the admin token in it."""

import contextlib
import fcntl
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

import psutil

from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings
from tandem.actors.store.schema import check_version

_LOCK = "server.lock"
_PID = "server.pid"
_ADMIN_TOKEN = "admin-token"


class HomeInUseError(StartupError):
    pass


@contextlib.contextmanager
def locked(home: Path, url: str = "") -> Iterator[None]:
    """The system lets go of the lock when this process ends, so none is ever stale."""
    check_version(home)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (home / _LOCK).open("a")
    except OSError as error:
        raise StartupError(
            f"The home folder {home} cannot be written ({error.strerror}); choose another --home."
        ) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            problem = f"Another Tandem is running on {home}; stop it, or choose another --home."
            raise HomeInUseError(problem) from None
        lock.truncate(0)
        with contextlib.suppress(OSError):  # a full disk must not stop a start
            os.write(lock.fileno(), url.encode())
            (home / _PID).write_text(str(os.getpid()))
        yield


def server_url(home: Path) -> str | None:
    """Where the server that last ran on this home listened."""
    with contextlib.suppress(OSError):
        return (home / _LOCK).read_text() or None
    return None


def server_process(home: Path) -> psutil.Process | None:
    """The one that holds the lock: a number alone may have passed to another process."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((home / _PID).read_text()))
        if str((home / _LOCK).resolve()) in {file.path for file in process.open_files()}:
            return process
    return None


def read_admin_token(settings: Settings) -> str | None:
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    with contextlib.suppress(OSError):
        return (settings.home / _ADMIN_TOKEN).read_text().strip() or None
    return None


def ensure_admin_token(settings: Settings) -> str:
    if token := read_admin_token(settings):
        return token
    token = secrets.token_urlsafe(32)
    path = settings.home / _ADMIN_TOKEN
    try:
        path.touch(mode=0o600)
        path.chmod(0o600)
        path.write_text(token + "\n")
    except OSError as error:
        problem = f"{path} cannot be written ({error.strerror}); free some space."
        raise StartupError(problem) from None
    return token

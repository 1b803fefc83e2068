"""The server for an agent: the one that runs, or one that is started for it."""

import contextlib
import fcntl
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import httpx

from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings, is_loopback
from tandem.ops.client import Client, NoServerError, ServerError
from tandem.ops.driver.model_offer import offer_a_local_model

_POLL_S = 0.25
_STOP_S = 30


def tell(line: str) -> None:
    """Standard output is the agent's."""
    print(f"tandem: {line}", file=sys.stderr, flush=True)


def _reason_to_wait(client: Client) -> str | None:
    try:
        client.call("GET", "/ready")
    except ServerError as error:
        if error.type != "loading":
            raise
        return error.message
    return None


def _wait_for_running(client: Client) -> None:
    told = None
    while reason := _reason_to_wait(client):
        if reason != told:
            tell(reason)
        told = reason
        time.sleep(_POLL_S)


def _wait_for_started(client: Client, process: subprocess.Popen[bytes], log: TextIO) -> None:
    """Its log, with the download's progress, is shown meanwhile."""
    while True:
        has_ended = process.poll() is not None
        print(log.read(), end="", file=sys.stderr, flush=True)
        if has_ended:
            raise StartupError("The server did not start.")
        with contextlib.suppress(NoServerError):
            if _reason_to_wait(client) is None:
                return
        time.sleep(_POLL_S)


def _start(url: httpx.URL, settings: Settings, log: Path) -> subprocess.Popen[bytes]:
    flags = ["--port", str(url.port or 80), "--home", str(settings.home)]
    if url.host != "127.0.0.1":
        flags += ["--host", url.host]
    if settings.model:
        flags += ["--model", settings.model]
    if settings.config:
        flags += ["--config", str(settings.config)]
    with log.open("wb") as output:
        # With -P, no file of the user's project is imported. In a session of its own, the agent's Ctrl-C spares it.
        command = [sys.executable, "-P", "-m", "tandem.ops", "serve", *flags]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    process.send_signal(signal.SIGINT)  # a second signal ends the wait for requests
    try:
        process.wait(_STOP_S)
    except subprocess.TimeoutExpired:
        process.kill()


def _has_other_users(lock: TextIO) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


@contextlib.contextmanager
def ready_server(client: Client, settings: Settings, *, keep: bool) -> Iterator[None]:
    """Each launch shares a lock, so that the one which started the server does not stop it under another."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.home / "launch.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        with _running(client, settings, lambda: keep or _has_other_users(lock)):
            yield


@contextlib.contextmanager
def _running(client: Client, settings: Settings, is_still_wanted: Callable[[], bool]) -> Iterator[None]:
    url = httpx.URL(client.url)
    try:
        _wait_for_running(client)
    except NoServerError:
        if not is_loopback(url.host) and url.host != settings.host:
            raise
    else:
        yield
        return

    if sys.stdin.isatty():  # the server will have no terminal
        offer_a_local_model(settings)
    log = settings.home / "serve.log"
    tell(f"Starting a server at {client.url}; its log is {log}")
    process = _start(url, settings, log)
    is_ready = False
    try:
        with log.open(errors="replace", newline="") as written:
            _wait_for_started(client, process, written)
        is_ready = True
        yield
    finally:
        if is_ready and is_still_wanted():
            tell(f"The server goes on running, as process {process.pid}.")
        else:
            _stop(process)

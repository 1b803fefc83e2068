"""`tandem stop`."""

import contextlib
import time

import psutil

from tandem.actors.errors import TandemError
from tandem.ops.driver.home import server_process
from tandem.ops.options import (
    Home,
    settings_of,
)

_POLL_S = 0.1
_AFTER_DRAINING_S = 30


def stop(home: Home = None) -> None:
    """Stop the server, once its requests have ended."""
    settings = settings_of(home=home)
    process = server_process(settings.home)
    if process is None:
        print(f"No server runs on {settings.home}.")
        return
    with contextlib.suppress(psutil.NoSuchProcess):
        process.terminate()
    until = time.monotonic() + settings.drain_s + _AFTER_DRAINING_S
    while server_process(settings.home):
        if time.monotonic() > until:
            raise TandemError(f"The server is still stopping; `kill -9 {process.pid}` ends it at once.")
        time.sleep(_POLL_S)
    print("The server has stopped.")

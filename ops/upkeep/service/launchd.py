"""The service on a Mac: a launchd agent."""

import os
import plistlib
import time
from pathlib import Path

from tandem.actors.errors import TandemError
from tandem.ops.upkeep.service.manager import (
    RESTART_AFTER_S,
    SERVE_COMMAND,
    STOP_S,
    ServiceManager,
    call,
    service_environment,
)

_LABEL = "local.tandem"
_ERRORS = "Library/Logs/tandem.log"
_DOMAIN = f"gui/{os.getuid()}"
_TARGET = f"{_DOMAIN}/{_LABEL}"
_POLL_S = 0.25


def _unload() -> None:
    """`bootout` can return while the server still drains, and `bootstrap` fails until it has gone."""
    call("launchctl", "bootout", _TARGET, may_fail=True)  # it fails if none is loaded
    until = time.monotonic() + 2 * STOP_S
    while call("launchctl", "print", _TARGET, may_fail=True):
        if time.monotonic() > until:
            raise TandemError(f"The service has not stopped; see `launchctl print {_TARGET}`.")
        time.sleep(_POLL_S)


class Launchd(ServiceManager):
    advice = f"If it does not start, ~/{_ERRORS} says why."

    @property
    def file(self) -> Path:
        return Path.home() / "Library/LaunchAgents" / f"{_LABEL}.plist"

    def _definition(self) -> bytes:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": SERVE_COMMAND,
            "EnvironmentVariables": service_environment(),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},  # so `tandem stop` holds
            "ThrottleInterval": RESTART_AFTER_S,
            "ExitTimeOut": STOP_S,
            "ProcessType": "Interactive",  # any other has its CPU and disk throttled
            "Umask": 0o077,
            "StandardErrorPath": str(Path.home() / _ERRORS),
        }
        return plistlib.dumps(agent)

    def _start(self) -> None:
        _unload()
        call("launchctl", "enable", _TARGET)
        call("launchctl", "bootstrap", _DOMAIN, str(self.file))

    def uninstall(self) -> None:
        _unload()
        self.file.unlink()

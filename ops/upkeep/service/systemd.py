"""The service on Linux: a systemd user unit."""

import os
from pathlib import Path

from platformdirs import user_config_path

from tandem.ops.upkeep.service.manager import (
    RESTART_AFTER_S,
    SERVE_COMMAND,
    STOP_S,
    ServiceManager,
    call,
    service_environment,
)

_NAME = "tandem.service"
_UNIT = """\
# `tandem service install` writes this file anew. Make your own changes with `systemctl --user edit tandem`.
[Unit]
Description=Tandem, a server for agents and chat

[Service]
ExecStart={command}
Environment={environment}
# TANDEM_* settings, one a line. Keep it at mode 0600 if it holds a key.
EnvironmentFile=-%h/.config/tandem.env
# Only the driver gets SIGTERM, so the actors can finish the requests in flight.
KillMode=mixed
TimeoutStopSec={stop_s}
# The driver restarts an actor that the kernel kills for memory.
OOMPolicy=continue
Restart=on-failure
RestartSec={restart_after_s}
NoNewPrivileges=yes
UMask=0077

[Install]
WantedBy=default.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})


def _quoted(word: str) -> str:
    return f'"{word.translate(_ESCAPES)}"'


def _systemctl(*arguments: str) -> None:
    call("systemctl", "--user", *arguments)


class Systemd(ServiceManager):
    advice = "To have it run from boot, with nobody logged in, run `loginctl enable-linger`."

    @property
    def file(self) -> Path:
        return user_config_path() / "systemd/user" / _NAME

    def _definition(self) -> bytes:
        command = " ".join(map(_quoted, SERVE_COMMAND))
        environment = " ".join(_quoted(f"{name}={value}") for name, value in service_environment().items())
        unit = _UNIT.format(command=command, environment=environment, stop_s=STOP_S, restart_after_s=RESTART_AFTER_S)
        return os.fsencode(unit)

    def _start(self) -> None:
        _systemctl("daemon-reload")
        _systemctl("enable", _NAME)
        _systemctl("restart", _NAME)

    def uninstall(self) -> None:
        _systemctl("disable", "--now", _NAME)
        self.file.unlink(missing_ok=True)  # `disable` removes one that is a link
        _systemctl("daemon-reload")

"""What systemd and launchd have in common."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from tandem.actors.errors import TandemError

# This very installation, wherever its `tandem` is. With -P, no file of the working folder is imported.
SERVE_COMMAND = (sys.executable, "-P", "-m", "tandem.ops", "serve")
STOP_S = 45
RESTART_AFTER_S = 5

# Without these, a service would have another home than the shell's commands, and download its models again.
LOCATION_VARIABLES = (
    "TANDEM_HOME",
    "TANDEM_CONFIG",
    "HF_HOME",
    "HF_HUB_CACHE",
    "OLLAMA_MODELS",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)


def service_environment() -> dict[str, str]:
    """PATH finds the compiler and llama-server. No key is among these."""
    given = [name for name in LOCATION_VARIABLES if os.environ.get(name)]
    locations = {name: str(Path(os.environ[name]).expanduser().absolute()) for name in given}
    return {"PATH": os.environ.get("PATH", os.defpath)} | locations


def call(*command: str, may_fail: bool = False) -> bool:
    """Whether it has succeeded."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise TandemError(f"There is no {command[0]} here; have your own supervisor run `tandem serve`.") from None
    if done.returncode and not may_fail:
        reason = " ".join(done.stderr.split()) or f"exit code {done.returncode}"
        raise TandemError(f"`{' '.join(command)}` failed: {reason}")
    return done.returncode == 0


class ServiceManager(ABC):
    advice: str  # for whoever has just installed the service

    @property
    @abstractmethod
    def file(self) -> Path: ...

    @abstractmethod
    def _definition(self) -> bytes: ...

    @abstractmethod
    def _start(self) -> None:
        """Now and at each login. One that already runs is restarted."""

    @abstractmethod
    def uninstall(self) -> None:
        """Stops the service, and deletes its file."""

    def install(self) -> None:
        """A failure leaves the file as it was."""
        before = self.file.read_bytes() if self.file.exists() else None
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.touch(mode=0o644)  # launchd refuses one that the group may write
        self.file.write_bytes(self._definition())
        try:
            self._start()
        except TandemError:
            if before is None:
                self.file.unlink()
            else:
                self.file.write_bytes(before)
            raise

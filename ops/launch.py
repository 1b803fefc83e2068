"""A server in a process of its own, for the benchmarks and the tests."""

import contextlib
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import httpx
import psutil

from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings
from tandem.ops.client import Client


def free_port() -> int:
    """Not one that the system would hand out, or Ray may take it while the server starts."""
    while True:
        port = random.SystemRandom().randrange(20_000, 32_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def _inherited_environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TANDEM_")}
    if token := Settings().admin_token:  # which is what its client will send
        inherited["TANDEM_ADMIN_TOKEN"] = token.get_secret_value()
    return inherited | {"TANDEM_CONFIG": os.devnull}


class Launched:
    def __init__(self, home: Path, *arguments: object, environment: Mapping[str, str] | None = None) -> None:
        self.home = home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_name(f"{home.name}.log")
        self._given = dict(environment or {})
        flags = ["--home", home, "--port", self.port, *arguments]
        command = [sys.executable, "-m", "tandem.ops", "serve", *map(str, flags)]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command,
                stdout=log,
                stderr=log,
                env=_inherited_environment() | self._given,
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        try:
            self.wait_until_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait_until_ready(self, timeout_s: float = 900) -> None:
        until = time.monotonic() + timeout_s
        key = {"Authorization": f"Bearer {self._given.get('TANDEM_API_KEY', 'none')}"}
        with httpx.Client(headers=key, trust_env=False) as http:
            while self.process.poll() is None and time.monotonic() < until:
                with contextlib.suppress(httpx.TransportError):
                    if http.get(f"{self.url}/ready").is_success:
                        return
                time.sleep(0.1)
        raise StartupError(f"The server did not get ready:\n{self.log.read_text()[-3000:]}")

    def wait_for_the_gate(self) -> None:
        """After a large model's first start, the quality gate runs for as long as nothing else does."""
        client = self.client()
        while any(
            (one["model"] or {}).get("awaits_gate") for one in client.call("GET", "/v1/conductor/actors")["actors"]
        ):
            time.sleep(1)

    def client(self) -> Client:
        return Client(self.url, self.home)

    def processes(self) -> list[psutil.Process]:
        driver = psutil.Process(self.process.pid)
        return [driver, *driver.children(recursive=True)]

    def memory_bytes(self) -> int:
        """Pages that the processes share are counted once, where the system can tell."""
        total = 0
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                info = process.memory_full_info()
                total += getattr(info, "pss", info.rss)
        return total

    def allocated_bytes(self) -> int:
        """Without mapped files, whose pages come and go as the system likes."""
        total = 0
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                info = process.memory_info()
                total += info.rss - getattr(info, "shared", 0)
        return total

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

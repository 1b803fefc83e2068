"""One running `llama-server`. It listens on a Unix socket in a private folder, so only this user reaches it."""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import Any

import aiohttp
import psutil

from tandem.actors.actor import in_background
from tandem.actors.chat.request import Json
from tandem.actors.errors import FailedError, StartupError, first_line
from tandem.actors.reaper import SCRATCH_VARIABLE

_KEEPER = Path(__file__).with_name("keeper.py")
_LOOK_EVERY_S = 0.1
_KEPT_LINES = 40
_MAX_LINE_BYTES = 4_096
_MAX_STOPPED_S = 10.0
# Tandem reaches it by its own socket, and needs its slots.
_OVERRULED = {"LLAMA_API_KEY", "LLAMA_ARG_API_KEY_FILE", "LLAMA_ARG_API_PREFIX", "LLAMA_ARG_ENDPOINT_SLOTS"}


class Child:
    _keeper: asyncio.subprocess.Process
    _session: aiohttp.ClientSession

    def __init__(self) -> None:
        self.socket = ""
        self.process: psutil.Process | None = None
        self._last_lines: deque[str] = deque(maxlen=_KEPT_LINES)

    @property
    def has_ended(self) -> bool:
        return self._keeper.returncode is not None

    @property
    def is_stopped(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self.process is not None and self.process.status() == psutil.STATUS_STOPPED
        return False

    async def start(self, command: list[str]) -> None:
        """Returns once it has loaded its model."""
        scratch = tempfile.mkdtemp(prefix="llama-", dir=os.environ.get(SCRATCH_VARIABLE))
        self.socket = f"{scratch}/server.sock"
        # Ray gives an actor one OpenMP thread.
        environment = {key: value for key, value in os.environ.items() if key not in {"OMP_NUM_THREADS", *_OVERRULED}}
        pipe = asyncio.subprocess.PIPE
        arguments = ["-I", str(_KEEPER), scratch, *command, "--host", self.socket]
        self._keeper = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
        assert self._keeper.stdout
        reading = in_background(self._keep_last_lines())
        with contextlib.suppress(ValueError, psutil.Error):
            self.process = psutil.Process(int(await self._keeper.stdout.readline()))
        self._session = aiohttp.ClientSession(connector=aiohttp.UnixConnector(self.socket, force_close=True))
        stopped_s = 0.0
        while not await self._is_ready():
            if self.has_ended:
                await reading
                raise StartupError(f"llama-server ended while it loaded the model: {self._complaint()}")
            await asyncio.sleep(_LOOK_EVERY_S)
            stopped_s = stopped_s + 1 if self.is_stopped else 0.0
            if stopped_s > _MAX_STOPPED_S:
                raise StartupError("llama-server was stopped while it loaded the model.")

    async def _is_ready(self) -> bool:
        with contextlib.suppress(FailedError, TimeoutError):
            async with asyncio.timeout(1):
                return bool(await self.ask("health"))
        return False

    async def ask(self, route: str, body: Json | None = None) -> Any:
        method = "GET" if body is None else "POST"
        try:
            async with self._session.request(
                method, f"http://localhost/{route}", json=body, timeout=aiohttp.ClientTimeout()
            ) as response:
                response.raise_for_status()
                return await response.json()
        except (aiohttp.ClientError, ValueError) as error:
            raise FailedError(f"llama-server failed: {first_line(error)}.") from None

    async def _keep_last_lines(self) -> None:
        assert self._keeper.stderr
        while written := await self._keeper.stderr.read(_MAX_LINE_BYTES):
            self._last_lines += written.decode(errors="replace").splitlines()

    def _complaint(self) -> str:
        """Its first error names the cause, and the later ones follow from it."""
        errors = [line for line in self._last_lines if "error" in line.lower()]
        return next(iter(errors or reversed(self._last_lines)), "it gave no reason").strip()[:300]

"""The only module that knows Ray: a private one-node cluster, the shell around every actor, and its address."""

import asyncio
import contextlib
import logging
import os
import pkgutil
import secrets
import shutil
import tempfile
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tandem.actors.actor import Actor, Message, Reply, Subscription
from tandem.actors.errors import ActorLostError, TandemError

# Ray reads these as it is imported.
os.environ.update(
    RAY_USAGE_STATS_ENABLED="0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # or it looks up a route to a public address
    RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
    RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO="0",  # actors share the GPU by the planner's claims, not by Ray's count
    RAY_memory_monitor_refresh_ms="0",  # memory is the planner's to manage
    RAY_task_events_report_interval_ms="0",  # nothing reads them
    RAY_enable_metrics_collection="0",
    RAY_AUTH_MODE="token",
)
import ray
import ray._private.node
import ray.exceptions

_OBJECT_STORE_BYTES = 128 * 2**20
_MOST_CALLS_IN_FLIGHT = 10_000
_MOST_LOG_LINES_WAITING = 1_000


def disable_dashboard() -> None:
    """Call before any head starts: even when switched off, the dashboard's process asks cloud metadata addresses."""
    ray._private.node.Node.start_api_server = lambda *args, **kwargs: None  # type: ignore[method-assign]


@contextlib.contextmanager
def private_cluster(home: Path) -> Iterator[None]:
    disable_dashboard()
    token = home / "ray-token"
    token.touch(mode=0o600)
    token.write_text(secrets.token_hex(32))
    os.environ["RAY_AUTH_TOKEN_PATH"] = str(token)
    scratch = tempfile.mkdtemp(prefix="tandem-", dir="/tmp")  # a longer path overflows Ray's socket names
    try:
        ray.init(
            address="local",
            num_cpus=0,  # Ray starts an idle worker for each CPU that it is told of
            num_gpus=0,
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
            _node_ip_address="127.0.0.1",
            _temp_dir=scratch,
        )
        yield
    finally:
        started = psutil.Process().children(recursive=True)
        ray.shutdown()
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        shutil.rmtree(scratch, ignore_errors=True)


@dataclass(frozen=True, slots=True)
class _Raised:
    """A refusal travels as a value: Ray would wrap and log an exception."""

    error: TandemError


class _Shell:
    """Builds the actor in its own process, so the driver never imports what the actor needs."""

    _actor: Actor

    def __init__(self) -> None:
        self._log: asyncio.Queue[tuple[int, str]] = asyncio.Queue(_MOST_LOG_LINES_WAITING)

    async def build(self, factory: str, arguments: tuple[Any, ...]) -> tuple[int, str] | _Raised:
        self._forward_log()
        try:
            self._actor = pkgutil.resolve_name(factory)(*arguments)
        except TandemError as error:
            return _Raised(error)
        return os.getpid(), ray.get_runtime_context().get_node_id()

    async def ask(self, message: Message[Any]) -> Any:
        try:
            return await self._actor.receive(message)
        except TandemError as error:
            return _Raised(error)

    async def stream(self, message: Subscription[Any]) -> AsyncGenerator[Any, None]:
        try:
            async for item in self._actor.receive(message):
                yield item
        except TandemError as error:
            yield _Raised(error)

    async def next_log_line(self) -> tuple[int, str]:
        return await self._log.get()

    def _forward_log(self) -> None:
        loop, log = asyncio.get_running_loop(), self._log

        class Forwarder(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                if not log.full():
                    loop.call_soon_threadsafe(log.put_nowait, (record.levelno, self.format(record)))

        logging.getLogger().addHandler(Forwarder())
        logging.getLogger("tandem").setLevel(logging.INFO)


_RemoteShell: Any = ray.remote(num_cpus=0, max_restarts=0, max_concurrency=_MOST_CALLS_IN_FLIGHT)(_Shell)


@dataclass(frozen=True, slots=True)
class RayAddress:
    name: str
    handle: Any

    async def ask(self, message: Message[Reply]) -> Reply:
        reply: Reply = await self._reply(self.handle.ask.remote(message))
        return reply

    def tell(self, message: Message[Any]) -> None:
        self.handle.ask.remote(message)

    async def stream(self, message: Subscription[Reply]) -> AsyncGenerator[Reply, None]:
        async for item in self.handle.stream.remote(message):
            yield await self._reply(item)

    async def build(self, factory: str, arguments: tuple[Any, ...]) -> tuple[int, str]:
        """`factory` is `module:name`. Returns the process id and the node."""
        pid, node = await self._reply(self.handle.build.remote(factory, arguments))
        return pid, node

    async def relay_log(self) -> None:
        """Logs the actor's lines in this process, and returns when the actor has died."""
        with contextlib.suppress(ActorLostError):
            while True:
                level, line = await self._reply(self.handle.next_log_line.remote())
                logging.getLogger(f"tandem.{self.name}").log(level, "%s", line)

    def kill(self) -> None:
        ray.kill(self.handle)

    async def _reply(self, reference: Any) -> Any:
        try:
            reply = await reference
        except (ray.exceptions.RayActorError, ray.exceptions.ObjectLostError) as error:
            raise ActorLostError(f"The {self.name} actor stopped and is being restarted. Try again shortly.") from error
        if isinstance(reply, _Raised):
            raise reply.error
        return reply


def spawn(name: str) -> RayAddress:
    """An empty actor, to `build`. Call it from the driver: an actor dies with the process that made it."""
    return RayAddress(name, _RemoteShell.remote())

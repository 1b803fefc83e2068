"""The only module that knows Ray: starting or joining a cluster, the shell around every actor, and its address."""

import asyncio
import contextlib
import gc
import logging
import os
import pkgutil
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tandem.actors.actor import Actor, Message, Pulse, Reply, Subscription
from tandem.actors.deadlines import reply_deadline_s
from tandem.actors.errors import ActorLateError, ActorLostError, StartupError, TandemError, first_line
from tandem.actors.reaper import SCRATCH_VARIABLE

# Ray reads these as it is imported.
os.environ.update(
    RAY_USAGE_STATS_ENABLED="0",
    RAY_ENABLE_UV_RUN_RUNTIME_ENV="0",
    # Actors share the GPU by the planner's claims, not by Ray's count.
    RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO="0",
    RAY_memory_monitor_refresh_ms="0",  # memory is the planner's to manage
    RAY_task_events_report_interval_ms="0",  # nothing reads them
    RAY_enable_metrics_collection="0",
    # On a loaded board, Ray's processes take longer to start than it allows them.
    RAY_agent_register_timeout_ms="180000",
    RAY_worker_register_timeout_seconds="180",
    RAY_worker_maximum_startup_concurrency="4",  # or one for each CPU that it is told of, and so one
    RAY_worker_niceness="0",  # at Ray's 15, any other program would starve the model
    # Ray's timers, which are mostly for objects and resources that Tandem does not use, keep an idle board busy.
    RAY_raylet_report_resources_period_milliseconds="2000",
    RAY_gcs_pull_resource_loads_period_milliseconds="60000",
    RAY_raylet_check_gc_period_milliseconds="10000",
    RAY_free_objects_period_milliseconds="10000",
    RAY_kill_idle_workers_interval_ms="10000",
    RAY_local_fs_monitor_interval_ms="60000",
    RAY_report_worker_backlog_interval_ms="60000",
    RAY_io_context_event_loop_lag_collection_interval_ms="0",
    RAY_event_stats="0",
)
os.environ.setdefault("RAY_AUTH_MODE", "token")
import ray
import ray._private.node
import ray._private.ray_constants
import ray._private.services
import ray.exceptions
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

_OBJECT_STORE_BYTES = 128 * 2**20
_MAX_CALLS_IN_FLIGHT = 10_000
_MAX_LOG_LINES_WAITING = 1_000
_LOSSES = (
    ray.exceptions.RayActorError,
    ray.exceptions.ObjectLostError,
    ray.exceptions.ActorUnschedulableError,
)


def disable_dashboard() -> None:
    """Call before any head starts: even when switched off, the dashboard's process asks cloud metadata addresses."""
    ray._private.node.Node.start_api_server = lambda *args, **kwargs: None  # type: ignore[method-assign]


def stay_on_loopback() -> None:
    """Or Ray looks up a route to a public address, and listens on the interface that it finds."""
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False


def _start_head(scratch: str) -> None:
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
    except Exception as error:  # most of Ray's start-up failures are a plain Exception
        problem = f"Ray did not start in {scratch}: {first_line(error)}. If the machine is very busy, try again."
        raise StartupError(problem) from None


@contextlib.contextmanager
def private_cluster(home: Path) -> Iterator[None]:
    disable_dashboard()
    stay_on_loopback()
    # An autoscaler and a log shipper, at 80 MB each.
    for unused in ("start_monitor", "start_log_monitor"):
        setattr(ray._private.node.Node, unused, lambda *args, **kwargs: None)
    token = home / "ray-token"
    try:
        token.touch(mode=0o600)
        token.write_text(secrets.token_hex(32))
    except OSError as error:
        raise StartupError(f"{token} cannot be written ({error.strerror}); free some space.") from None
    os.environ["RAY_AUTH_TOKEN_PATH"] = str(token)
    # A longer path overflows Ray's socket names.
    scratch = os.environ[SCRATCH_VARIABLE] = tempfile.mkdtemp(prefix="tandem-", dir="/tmp")
    # As a script, it imports nothing of Tandem and stays small.
    command = [sys.executable, "-P", str(Path(__file__).with_name("reaper.py")), scratch]
    reaper = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    try:
        _start_head(f"{scratch}/r")  # Ray opens its own folder to everyone, so the one above it keeps them out
        yield
    finally:
        started = psutil.Process().children(recursive=True)
        ray.shutdown()
        reaper.communicate()
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


@contextlib.contextmanager
def joined_cluster(address: str) -> Iterator[None]:
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        # A refused token, another version and no answer each have a class of their own.
        problem = f"The Ray cluster at {address} cannot be joined: {first_line(error)}."
        raise StartupError(problem) from None
    try:
        yield
    finally:
        ray.shutdown()


def _private_folder() -> Path:
    """For a node's sockets and logs. It outlives the command that starts the node."""
    folder = Path(f"/tmp/tandem-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise StartupError(f"{folder} is not a private folder of yours; remove it, or give --temp-dir.")
    return folder


def start_node(arguments: list[str]) -> None:
    """`ray start`, without the dashboard."""
    from ray.scripts.scripts import start

    disable_dashboard()
    # Ray would swap loopback for the LAN's address.
    ray._private.services.resolve_ip_for_localhost = lambda host: host
    if not any(argument.startswith("--temp-dir") for argument in arguments):
        arguments = [*arguments, f"--temp-dir={_private_folder()}/r"]
    start.main([*arguments, "--disable-usage-stats"], prog_name="tandem node")


def own_node() -> str:
    node: str = ray.get_runtime_context().get_node_id()
    return node


def live_nodes() -> list[str]:
    """This one first."""
    alive = [node["NodeID"] for node in ray.nodes() if node["Alive"]]
    return sorted(alive, key=lambda node: node != own_node())


@dataclass(frozen=True, slots=True)
class _Raised:
    """A refusal travels as a value: Ray would wrap and log an exception."""

    error: TandemError


def _imported(factory: str) -> Any:
    """Modules are never freed, yet collecting among torch's takes a third of its import, and stalls later steps."""
    gc.disable()
    try:
        return pkgutil.resolve_name(factory)
    finally:
        gc.freeze()
        gc.enable()


class _Shell:
    """Builds the actor in its own process, so the driver never imports what the actor needs."""

    def __init__(self) -> None:
        self._actor = Actor()
        self._log: asyncio.Queue[tuple[int, str]] = asyncio.Queue(_MAX_LOG_LINES_WAITING)

    async def build(self, factory: str, arguments: tuple[Any, ...]) -> int | _Raised:
        self._forward_log()
        try:
            self._actor = _imported(factory)(*arguments)
        except TandemError as error:
            return _Raised(error)
        return os.getpid()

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

    async def pid(self) -> int:
        return os.getpid()

    async def pulse(self) -> Pulse:
        return self._actor.pulse()

    async def next_log_line(self) -> tuple[int, str]:
        return await self._log.get()

    def _forward_log(self) -> None:
        loop = asyncio.get_running_loop()
        log = self._log

        class Forwarder(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                if not log.full():
                    loop.call_soon_threadsafe(log.put_nowait, (record.levelno, self.format(record)))

        logging.getLogger().addHandler(Forwarder())
        logging.getLogger("tandem").setLevel(logging.INFO)


_OPTIONS: dict[str, Any] = {
    "num_cpus": 0,
    "max_restarts": 0,
    "max_concurrency": _MAX_CALLS_IN_FLIGHT,
}
_RemoteShell: Any = ray.remote(**_OPTIONS)(_Shell)


@dataclass(frozen=True, slots=True)
class RayAddress:
    name: str
    handle: Any

    async def ask(self, message: Message[Reply]) -> Reply:
        deadline_s = reply_deadline_s(message)
        try:
            async with asyncio.timeout(deadline_s) as timeout:
                reply: Reply = await self._reply(self.handle.ask.remote(message))
        except TimeoutError:
            if not timeout.expired():
                raise
            problem = f"The {self.name} actor did not answer within {deadline_s:g} s. Try again shortly."
            raise ActorLateError(problem) from None
        return reply

    def tell(self, message: Message[Any]) -> None:
        self.handle.ask.remote(message)

    async def stream(self, message: Subscription[Reply]) -> AsyncGenerator[Reply, None]:
        async for item in self.handle.stream.remote(message):
            yield await self._reply(item)

    async def build(self, factory: str, arguments: tuple[Any, ...]) -> int:
        """`factory` is `module:name`. Returns the process id."""
        return int(await self._reply(self.handle.build.remote(factory, arguments)))

    async def pid(self) -> int:
        return int(await self._reply(self.handle.pid.remote()))

    async def pulse(self) -> Pulse:
        pulse: Pulse = await self._reply(self.handle.pulse.remote())
        return pulse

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
        except _LOSSES as error:
            problem = f"The {self.name} actor stopped and is being restarted. Try again shortly."
            raise ActorLostError(problem) from error
        if isinstance(reply, _Raised):
            raise reply.error
        return reply


def spawn(name: str, node: str) -> RayAddress:
    """An empty actor, to `build`. Call it from the driver: an actor dies with the process that made it."""
    there = NodeAffinitySchedulingStrategy(node, soft=False)
    return RayAddress(name, _RemoteShell.options(scheduling_strategy=there).remote())

"""`tandem serve`: from settings to a running server, and back to no process at all."""

import asyncio
import contextlib
import logging
import signal
from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import SecretStr

from tandem.actors import cluster
from tandem.actors.actor import Address
from tandem.actors.errors import StartupError, TandemError
from tandem.actors.messages.api import AwaitReady, Drain
from tandem.actors.settings import Settings, backend_model
from tandem.api.listener import bind
from tandem.ops.driver import home
from tandem.ops.driver.actor_specs import first_specs, later_spec
from tandem.ops.driver.banner import banner
from tandem.ops.driver.configured_models import check_configured_models, with_configured_model
from tandem.ops.driver.default_model import with_default_model
from tandem.ops.driver.engine_choice import chosen_engine
from tandem.ops.driver.inspection import fetch_model
from tandem.ops.driver.model_offer import offer_a_local_model
from tandem.ops.driver.server_log import keep_log
from tandem.ops.driver.supervisor import ActorSpec, Supervisor
from tandem.ops.driver.workforce import Hired, hire
from tandem.packages.workforce.profile import WorkerProfile

log = logging.getLogger(__name__)

_DRAIN_ON_CTRL_C_S = 1.0
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(settings: Settings) -> None:
    """Everything that can be refused cheaply is, before Ray starts."""
    with bind(settings.host, settings.port) as listener:
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})
    check_configured_models(settings)
    hired = None
    if settings.workforce:
        hired = hire(settings.workforce, settings.skills)
    roster = _roster(hired, settings)
    with home.locked(settings.home, _url(settings)):
        keep_log(settings.home)
        token = SecretStr(home.ensure_admin_token(settings))
        settings = _with_its_model(settings)
        settings = settings.model_copy(update={"admin_token": token, "engine": chosen_engine(settings)})
        specs = first_specs(settings, roster)
        log.info("Starting the actors")
        with _cluster(settings):
            asyncio.run(_supervise(settings, specs, hired))


def _roster(hired: Hired | None, settings: Settings) -> dict[str, WorkerProfile]:
    if hired is None:
        return {}
    roster = {seat.id: seat.profile() for seat in hired.seats}
    for worker in roster.values():
        remote = backend_model(worker.model)
        if remote and remote[0] not in settings.backend:
            raise StartupError(f"The worker {worker.id} has `model: {worker.model}`; give --backend {remote[0]}=URL.")
    return roster


def _with_its_model(settings: Settings) -> Settings:
    if not settings.model:
        offer_a_local_model(settings)
        return with_configured_model(with_default_model(settings))
    settings = with_configured_model(settings)
    if settings.model and settings.reasoner_names:
        log.info("Finding %s", settings.model)
        fetch_model(settings.model, settings)
    return settings


def _cluster(settings: Settings) -> contextlib.AbstractContextManager[None]:
    if settings.ray_address:
        return cluster.joined_cluster(settings.ray_address)
    return cluster.private_cluster(settings.home)


async def _supervise(settings: Settings, specs: Mapping[str, ActorSpec], hired: Hired | None) -> None:
    supervisor = Supervisor(specs, partial(later_spec, settings, hired, _url(settings)))
    signals = _listen_for_signals()
    supervisor.start()
    greeter = asyncio.create_task(_greet(supervisor, settings))
    stop = asyncio.create_task(signals.get())
    endings: list[asyncio.Future[Any]] = [stop, supervisor.fatal]
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    greeter.cancel()
    if supervisor.fatal.done():
        supervisor.fatal.result()  # raises why the server could not start
    log.info("Stopping")
    grace_s = settings.drain_s
    if stop.result() == signal.SIGINT:
        grace_s = _DRAIN_ON_CTRL_C_S
    if api := supervisor.peers["api"].address:
        drained = asyncio.create_task(_drain(api, grace_s))
        second_signal = asyncio.create_task(signals.get())
        await asyncio.wait([drained, second_signal], timeout=grace_s + 3, return_when=asyncio.FIRST_COMPLETED)


def _listen_for_signals() -> asyncio.Queue[signal.Signals]:
    """Call it after ray.init, which sets a handler of its own."""
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        is_ignored = signal.getsignal(number) == signal.SIG_IGN  # as under nohup
        if number == signal.SIGINT or not is_ignored:
            asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    return signals


async def _greet(supervisor: Supervisor, settings: Settings) -> None:
    greeting = await supervisor.ask("api", AwaitReady())
    log.info("Ready at %s", _url(settings))
    print(banner(_url(settings), settings, supervisor.peers, greeting), flush=True)


async def _drain(api: Address, grace_s: float) -> None:
    with contextlib.suppress(TandemError):
        await api.ask(Drain(grace_s))


def _url(settings: Settings) -> str:
    host = _LOOPBACK_OF.get(settings.host, settings.host)
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{settings.port}"

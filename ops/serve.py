"""`tandem serve`: from settings to a running server, and back to no process at all."""

import asyncio
import contextlib
import json
import logging
import shlex
import signal
from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import SecretStr

from tandem.actors import cluster
from tandem.actors.errors import StartupError, TandemError
from tandem.actors.hub import decider_folder
from tandem.actors.messages.api import AwaitReady, Drain, Greeting, Peer
from tandem.actors.settings import GIB, Settings, backend_model
from tandem.api.listener import bind
from tandem.ops import home
from tandem.ops.default_model import default_model
from tandem.ops.inspection import fetch_model
from tandem.ops.supervisor import ActorSpec, Supervisor
from tandem.ops.workforce import Hired, hire

log = logging.getLogger(__name__)

_DRAIN_ON_CTRL_C_S = 1.0


def serve(settings: Settings) -> None:
    """Everything that can be refused cheaply is, before Ray starts."""
    with bind(settings.host, settings.port) as listener:
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})
    hired = hire(settings.workforce, settings.skills) if settings.workforce else None
    roster = {seat.id: seat.profile() for seat in hired.seats} if hired else {}
    for worker in roster.values():
        if (remote := backend_model(worker.model)) and remote[0] not in settings.backend:
            raise StartupError(f"The worker {worker.id} has `model: {worker.model}`; give --backend {remote[0]}=URL.")
    with home.locked(settings.home, _url(settings)):
        token = SecretStr(home.ensure_admin_token(settings))
        model = settings.model or default_model(settings)
        settings = settings.model_copy(update={"admin_token": token, "model": model})
        if settings.reasoner_names:
            log.info("Finding %s", model)
            fetch_model(model, settings)
        specs = [
            *(
                ActorSpec(name, "llm", "tandem.actors.llm.actor:LlmActor", (model, settings))
                for name in settings.reasoner_names
            ),
            ActorSpec("api", "api", "tandem.api.actor:ApiActor", (settings, roster)),
            *_helper_specs(settings),
        ]
        log.info("Starting the actors")
        address = settings.ray_address
        with cluster.joined_cluster(address) if address else cluster.private_cluster(settings.home):
            asyncio.run(_supervise(settings, {spec.name: spec for spec in specs}, hired))


def _helper_specs(settings: Settings) -> list[ActorSpec]:
    floor = int(settings.memory_floor_gib * GIB)
    decider = "tandem.actors.decider.actor:DeciderActor"
    return [
        ActorSpec("store", "store", "tandem.actors.store.actor:StoreActor", (settings.home, settings.retention_days)),
        ActorSpec("library", "library", "tandem.actors.library.actor:LibraryActor", (settings.skills,)),
        ActorSpec("residency", "residency", "tandem.actors.residency.actor:ResidencyActor", (floor,)),
        *(
            ActorSpec(name, "decider", decider, (name, settings), partial(decider_folder, name, settings))
            for name in settings.decider_names
        ),
    ]


async def _supervise(settings: Settings, specs: Mapping[str, ActorSpec], hired: Hired | None) -> None:
    def worker_spec(name: str) -> ActorSpec:
        code = (hired.records[name.partition("/")[2]], hired.registry) if hired else ()
        return ActorSpec(name, "worker", "tandem.actors.worker.actor:WorkerActor", (*code, settings, _url(settings)))

    supervisor = Supervisor(specs, worker_spec)
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # after ray.init, which sets a handler of its own
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:  # under nohup it stays ignored
            asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)

    async def greet() -> None:
        greeting = await supervisor.ask("api", AwaitReady())
        print(_banner(settings, supervisor.peers, greeting), flush=True)

    supervisor.start()
    greeter, stop = asyncio.create_task(greet()), asyncio.create_task(signals.get())
    endings: list[asyncio.Future[Any]] = [stop, supervisor.fatal]
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    greeter.cancel()
    if supervisor.fatal.done():
        return supervisor.fatal.result()
    log.info("Stopping")
    if api := supervisor.peers["api"].address:
        grace_s = _DRAIN_ON_CTRL_C_S if stop.result() == signal.SIGINT else settings.drain_s

        async def drain() -> None:
            with contextlib.suppress(TandemError):
                await api.ask(Drain(grace_s))

        waits = [asyncio.create_task(drain()), asyncio.create_task(signals.get())]  # a second signal ends the wait
        await asyncio.wait(waits, timeout=grace_s + 3, return_when=asyncio.FIRST_COMPLETED)
    return None


def _url(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"


def _banner(settings: Settings, peers: Mapping[str, Peer], greeting: Greeting) -> str:
    url = _url(settings)
    model = f"{settings.model} (device and precision are the backend's)"
    if "llm" in peers and (info := peers["llm"].model):
        model = f"{info.name} on {info.device}, {info.precision}, {info.context_tokens} tokens of context"
    deciders = [f"{name} ({peers[name].state})" if name in peers else name for name in settings.decider_models]
    library = f"{greeting.skill_count} skills"
    if settings.skills:
        library += (
            f", {greeting.own_skill_count} loaded from --skills, {greeting.problem_count} problems (see /v1/library)"
        )
    key = ' -H "Authorization: Bearer $TANDEM_API_KEY"' if settings.api_key else ""
    body = json.dumps({"model": "tandem", "messages": [{"role": "user", "content": "Say hello."}]})
    return f"""
Tandem is ready at {url}
  home       {settings.home}
  model      {model}
  deciders   {", ".join(deciders) or "none"}
  library    {library}; retrieval: {greeting.library_mode}
  dashboard  {url}/dashboard/sign-in?code={greeting.sign_in_code} (signs in once)

curl {url}/v1/chat/completions{key} -H 'Content-Type: application/json' -d {shlex.quote(body)}
"""

"""Health, readiness and metrics."""

import asyncio
import contextlib

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.responses import Response

from tandem.actors.chat.request import Json
from tandem.actors.deadlines import REPORT_S
from tandem.actors.errors import FailedError, LoadingError, TandemError
from tandem.actors.messages.api import CHAT_KINDS
from tandem.actors.messages.llm import EngineStats, ReadStats
from tandem.actors.messages.residency import Holding, ReadLedger
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services

router = new_router()


async def engine_stats(server: Services) -> dict[str, EngineStats]:
    stats = {}
    for name in [peer.name for peer in server.peers.all.values() if peer.kind in CHAT_KINDS]:
        with contextlib.suppress(TandemError, TimeoutError):
            stats[name] = await asyncio.wait_for(server.peers.ask(name, ReadStats()), REPORT_S)
    return stats


async def ledger(server: Services) -> dict[str, Holding]:
    with contextlib.suppress(TandemError, TimeoutError):
        holdings = await asyncio.wait_for(server.peers.ask("residency", ReadLedger()), REPORT_S)
        return {holding.name: holding for holding in holdings}
    return {}


@router.get("/health")
async def health() -> Json:
    return {"status": "ok"}


@router.get("/ready")
async def ready(server: Server) -> Json:
    if reasons := server.not_ready():
        raise LoadingError(" ".join(reasons))
    replicas = server.settings.reasoner_names
    if replicas and all(server.peers[name].state in ("failed", "refused") for name in replicas):
        raise server.peers.absence(replicas[0])
    down = server.backend_problems()
    if problem := down.get((server.settings.model or "").partition("/")[0]):
        raise FailedError(problem)
    failed = {name: peer.problem for name, peer in server.peers.all.items() if peer.problem}
    return {"status": "ready", "without": failed | down}


@router.get("/metrics")
async def read_metrics(server: Server) -> Response:
    metrics = server.metrics
    engines, holdings = await asyncio.gather(engine_stats(server), ledger(server))
    for gauge in (metrics.queue, metrics.cache, metrics.memory, metrics.actor_up):
        gauge.clear()
    for name, stats in engines.items():
        metrics.queue.labels(name, "running").set(stats.running)
        metrics.queue.labels(name, "waiting").set(stats.waiting)
        metrics.cache.labels(name, "used").set(stats.cache_bytes)
        metrics.cache.labels(name, "budget").set(stats.cache_budget_bytes)
    for name, holding in holdings.items():
        for kind in ("claim", "resident", "peak"):
            metrics.memory.labels(name, kind).set(getattr(holding, f"{kind}_bytes"))
    for name, peer in server.peers.all.items():
        if peer.kind != "worker" and peer.state != "unloaded":
            metrics.actor_up.labels(name).set(peer.state == "ready" and not peer.problem)
    down = server.backend_problems()
    for name in (f"backend:{backend_id}" for backend_id in server.backends):
        metrics.actor_up.labels(name).set(name not in down)
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

"""What is running: the actors, the deciders with their memory, and the devices' last minute."""

import asyncio
from dataclasses import asdict

from tandem.actors.chat import Json
from tandem.actors.errors import NotFoundError
from tandem.actors.messages.store import ReadJournal
from tandem.actors.settings import SELF
from tandem.api.activity import WINDOW_S
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.status import engine_stats, ledger
from tandem.api.services import Services

router = new_router("/v1/conductor")

_LATEST_TURNS = 12


@router.get("/actors")
async def list_actors(server: Server) -> Json:
    fields = ("name", "kind", "pid", "node", "state", "restarts", "problem")
    listed = [
        {name: getattr(peer, name) for name in fields} | {"model": asdict(peer.model) if peer.model else None}
        for peer in server.peers.all.values()
        if peer.kind != "worker" or peer.state != "unloaded"
    ]
    return {"actors": listed}


@router.get("/deciders")
async def list_deciders(server: Server) -> Json:
    holdings, listed = await ledger(server), []
    for name in server.settings.decider_models:
        actor = "llm" if name == SELF else name
        peer, holding = server.peers[actor], holdings.get(actor)
        memory = {key: getattr(holding, key, None) for key in ("claim_bytes", "resident_bytes", "peak_bytes")}
        about = {"name": name, "state": server.deciders.state(name), "problem": peer.problem}
        load = None if name == SELF else server.deciders.load_policy(name)
        listed.append(about | {"load": load, "device": peer.model.device if peer.model else None} | memory)
    return {"deciders": listed}


def _own_actor(server: Services, name: str) -> str:
    if name not in server.settings.decider_names:
        known = ", ".join(server.settings.decider_names) or "none"
        raise NotFoundError(f"{name[:80]!r} is no decider that can be loaded or unloaded; those are: {known}.")
    return name


@router.post("/deciders/{name}/load")
async def load_decider(name: str, server: Server) -> Json:
    await server.deciders.load(_own_actor(server, name))
    return {"name": name, "state": server.peers[name].state}


@router.post("/deciders/{name}/unload")
async def unload_decider(name: str, server: Server) -> Json:
    await server.peers.stop(_own_actor(server, name))
    return {"name": name, "state": server.peers[name].state}


@router.get("/overview")
async def overview(server: Server) -> Json:
    engines, turns = await asyncio.gather(engine_stats(server), server.peers.ask("store", ReadJournal("turn", 200)))
    prompt, cached = (sum(turn.get(key) or 0 for turn in turns) for key in ("prompt_tokens", "cached_tokens"))
    engine = server.peers["llm"].model
    return {
        "model": asdict(engine) if engine else {"name": server.settings.model},
        "not_ready": server.not_ready(),
        "in_flight": server.traffic.in_flight,
        "waiting": sum(stats.waiting for stats in engines.values()),
        "cache_bytes": sum(stats.cache_bytes for stats in engines.values()),
        "cache_budget_bytes": sum(stats.cache_budget_bytes for stats in engines.values()),
        "tokens_per_second": server.activity.tokens_per_second(),
        "cached_share": cached / prompt if prompt else None,
        "window_s": WINDOW_S,
        "timeline": server.activity.timeline(),
        "turns": turns[:_LATEST_TURNS],
    }

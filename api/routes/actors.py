"""What is running: the actors, and the deciders with their memory."""

from collections.abc import Mapping
from dataclasses import asdict

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError
from tandem.actors.messages.residency import Holding
from tandem.actors.settings import SELF
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.status import ledger
from tandem.api.services import Services

router = new_router("/v1/conductor")

_ACTOR_FIELDS = ("name", "kind", "pid", "node", "state", "restarts", "hangs", "problem")
_MEMORY_FIELDS = ("claim_bytes", "resident_bytes", "peak_bytes")


@router.get("/actors")
async def list_actors(server: Server) -> Json:
    actors = []
    for peer in server.peers.all.values():
        if peer.kind in ("worker", "model", "retriever") and peer.state == "unloaded":
            continue
        row = {name: getattr(peer, name) for name in _ACTOR_FIELDS}
        row["model"] = asdict(peer.model) if peer.model else None
        actors.append(row)
    return {"actors": actors}


def _decider_row(server: Services, name: str, holdings: Mapping[str, Holding]) -> Json:
    if name == SELF:
        actor = "llm"
        load_policy = None
    else:
        actor = name
        load_policy = server.deciders.load_policy(name)
    peer = server.peers[actor]
    memory = {key: getattr(holdings.get(actor), key, None) for key in _MEMORY_FIELDS}
    return {
        "name": name,
        "state": server.deciders.state(name),
        "problem": peer.problem,
        "load": load_policy,
        "device": peer.model.device if peer.model else None,
        **memory,
    }


@router.get("/deciders")
async def list_deciders(server: Server) -> Json:
    holdings = await ledger(server)
    rows = [_decider_row(server, name, holdings) for name in server.settings.decider_models]
    return {"deciders": rows}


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

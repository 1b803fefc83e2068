"""The models on this machine, for their owner: which there are, and loading and unloading them."""

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.residency import Holding
from tandem.actors.settings import SERVED
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.status import ledger
from tandem.api.services import Services
from tandem.api.wire.checks import Lenient, ModelName

router = new_router("/v1/conductor/models")


class Named(Lenient):
    name: ModelName


async def local_models(server: Services) -> dict[str, tuple[str, LocalModel | None]]:
    """By name: its actor, and its files. The served model comes first, and only once."""
    local = server.reasoners.local
    others = [model for model in (await local.refresh()).models if not local.is_served(model)]
    loaded = [local.of_actor(peer.name) for peer in server.peers.all.values() if peer.address]
    served = {SERVED: ("llm", local.served)} if server.settings.reasoner_names else {}
    return served | {model.name: (model.actor, model) for model in [*others, *filter(None, loaded)]}


def _row(server: Services, name: str, actor: str, model: LocalModel | None, holding: Holding | None) -> Json:
    peer = server.peers[actor]
    info = peer.model if peer.address else None
    return {
        "name": name,
        "model": server.settings.model if name == SERVED else name,
        "use": model.use if model else "chat",
        "store": model and model.store,
        "size_bytes": model and model.size_bytes,
        "state": peer.state,
        "problem": peer.problem,
        "requests": server.reasoners.leases.users(actor),
        "precision": info and info.precision,
        "context_tokens": info and info.context_tokens,
        "claim_bytes": holding and holding.claim_bytes,
        "resident_bytes": holding and holding.resident_bytes,
    }


@router.get("")
async def list_models(server: Server) -> Json:
    holdings = await ledger(server)
    models = (await local_models(server)).items()
    return {"models": [_row(server, name, actor, model, holdings.get(actor)) for name, (actor, model) in models]}


async def _actor_of(server: Services, name: str) -> str:
    models = await local_models(server)
    found = server.reasoners.local.catalog.find(name)
    if name not in models and found:
        name = SERVED if server.reasoners.local.is_served(found) else found.name
    if name not in models or (name == SERVED and server.settings.replicas > 1):
        raise NotFoundError(f"{name[:140]!r} is no model that can be loaded or unloaded; see `tandem models list`.")
    return models[name][0]


async def load(server: Services, actor: str) -> None:
    async with server.reasoners.leases.using(actor, server.reasoners.local.of_actor(actor)):
        pass


async def unload(server: Services, actor: str) -> None:
    """Once its requests have ended."""
    if server.peers[actor].state != "unloaded":
        await server.peers.stop(actor)


@router.post("/load")
async def load_model(body: Named, server: Server) -> Json:
    actor = await _actor_of(server, body.name)
    await load(server, actor)
    return {"name": body.name, "state": server.peers[actor].state}


@router.post("/unload")
async def unload_model(body: Named, server: Server) -> Json:
    await unload(server, await _actor_of(server, body.name))
    return {"name": body.name, "state": "unloaded"}

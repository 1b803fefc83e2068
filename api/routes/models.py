"""The list of models."""

import asyncio

from tandem.actors.chat.request import Json
from tandem.actors.settings import backend_model
from tandem.api.chat.turn import WORKER
from tandem.api.checks.eligibility import level_under
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services

router = new_router("/v1/models")

_NO_RELEASE_DATE = "1970-01-01"  # typesafe-sdk needs one, and a checkpoint on disk does not say


def _model(server: Services, name: str, model: str, fits_served: bool) -> Json:
    """`model` is its name for the stages."""
    local = server.reasoners.local.of_actor(model)
    root = server.roster[name.removeprefix(WORKER)].model if name.startswith(WORKER) else model
    if not backend_model(root):
        root = local.name if local else server.settings.model
    entry: Json = {"id": name, "object": "model", "created": 0, "owned_by": "tandem", "root": root}
    if not backend_model(root) and (loaded := server.peers[model if local else "llm"].model):
        entry |= {"runner": loaded.runner, "dialect": loaded.dialect, "sees_images": loaded.sees_images}
    if context := server.reasoners.context_tokens(model if local else root):
        entry |= {"max_model_len": context, "context_length": context}
    if fits_served and not local and root == server.settings.model and not name.startswith(WORKER):
        entry["fits_clients"] = True
    return entry


async def _fits_clients(server: Services) -> bool:
    ration = await server.conductor.ration()
    return (
        server.settings.fit_clients
        and ration.lean
        and level_under(ration.coaching or server.settings.coaching, ration) != "off"
    )


def _decider(name: str) -> Json:
    return {
        "name": name,
        "description": "A decider for choices, scores and yes-or-no questions",
        "release_date": _NO_RELEASE_DATE,
    }


@router.get("")
async def list_models(server: Server) -> Json:
    await asyncio.gather(*(backend.refresh() for backend in server.backends.values()))
    models = await server.names.for_chat()
    fits_served = await _fits_clients(server)
    return {
        "object": "list",
        "data": [_model(server, name, model, fits_served) for name, model in models.items()],
        "models": [_decider(name) for name in server.settings.decider_models],
    }


@router.get("/{name:path}")
async def read_model(name: str, server: Server) -> Json:
    return _model(server, *await server.names.find(name), await _fits_clients(server))

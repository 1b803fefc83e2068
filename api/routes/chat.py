"""Chat completions, the list of models, and a request's plan explained."""

import re

from fastapi import Request
from starlette.responses import Response

from tandem.actors.chat import Json
from tandem.actors.errors import NotFoundError
from tandem.api.conductor.caller import Caller
from tandem.api.helpers.narrator import narrated
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.turns import Turn
from tandem.api.web.access import bearer, same_secret
from tandem.api.web.chat_response import ChatResponse
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.wire.openai_chat.client_reply import Reply
from tandem.api.wire.openai_chat.client_request import read_request
from tandem.api.workers.processes import WORKER

router = new_router("/v1")

_SERVED = "tandem"
_NO_RELEASE_DATE = "1970-01-01"  # typesafe-sdk needs one, and a checkpoint on disk does not say


def _caller(request: Request, server: Services) -> Caller:
    token = bearer(request.headers)
    ours = server.settings.api_key or same_secret(token, server.sign_in.admin_token)
    passed_on = token if not ours and re.fullmatch(r"[!-~]+", token) else None
    return Caller(f"{request.scope['scheme']}://{request.headers['host']}", dict(request.headers), passed_on)


@router.post("/chat/completions")
async def complete_chat(body: ChatBody, request: Request, server: Server) -> Response:
    model = body.model or _SERVED
    if model.startswith(WORKER) and model.removeprefix(WORKER) not in server.roster:
        raise NotFoundError(f"There is no {model[:140]!r}; see /v1/models.", param="model", code="model_not_found")
    turn = Turn(read_request(body, await request.json()), _caller(request, server), model)
    events = server.workers.run(turn) if model.startswith(WORKER) else server.turns.run(turn)
    roles = server.documents.current.roles
    if body.stream and roles.mode("narrator") == "on" and turn.caller.mode != "raw":
        events = narrated(events, roles.narrate_every_s)
    reply = Reply(model if model.startswith((WORKER, "backend:")) else _SERVED, wants_usage=body.wants_usage)
    return ChatResponse(turn, events, reply, server.traffic, stream=bool(body.stream))


@router.post("/conductor/explain")
async def explain(body: ChatBody, request: Request, server: Server) -> Json:
    plan = await server.conductor.plan(read_request(body, await request.json()), _caller(request, server), keep=False)
    return plan.explained()


def _model(server: Services, name: str) -> Json:
    engine = server.peers["llm"].model
    context = engine.context_tokens if engine else server.settings.context
    entry = {"id": name, "object": "model", "created": 0, "owned_by": "tandem", "root": server.settings.model}
    return entry | ({"max_model_len": context, "context_length": context} if context else {})


@router.get("/models")
async def list_models(server: Server) -> Json:
    names = [_SERVED, *(WORKER + worker for worker in server.roster)]
    deciders = [
        {
            "name": name,
            "description": "A decider for choices, scores and yes-or-no questions",
            "release_date": _NO_RELEASE_DATE,
        }
        for name in server.settings.decider_models
    ]
    return {"object": "list", "data": [_model(server, name) for name in names], "models": deciders}


@router.get("/models/{name:path}")
async def read_model(name: str, server: Server) -> Json:
    if name.startswith(WORKER) and name.removeprefix(WORKER) not in server.roster:
        raise NotFoundError(f"There is no {name[:140]!r}; see /v1/models.", param="model", code="model_not_found")
    return _model(server, name if name.startswith(WORKER) else _SERVED)

"""A chat route for each wire format, the list of models, and a request's plan explained."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from tandem.actors.chat import Json
from tandem.api.chat.turn import WORKER
from tandem.api.guards.modes import guard_modes
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.web.chat_handler import SERVED_MODEL
from tandem.api.wire.format import WireFormat
from tandem.api.wire.formats import FORMATS, OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody

router = new_router()

_NO_RELEASE_DATE = "1970-01-01"  # typesafe-sdk needs one, and a checkpoint on disk does not say


def add_chat_route(router: APIRouter, wire_format: WireFormat[Any]) -> None:
    async def complete_chat(body: Any, request: Request, server: Server) -> Response:
        return await server.chats.answer(wire_format, body, request)

    # FastAPI validates the body, and describes it in /openapi.json, by this annotation.
    complete_chat.__annotations__["body"] = wire_format.body_type
    router.post(wire_format.path)(complete_chat)


for _format in FORMATS:
    add_chat_route(router, _format)


@router.post("/v1/conductor/explain")
async def explain(body: ChatBody, request: Request, server: Server) -> Json:
    chat = OPENAI_CHAT.read(body, await request.json())
    caller = server.chats.caller(OPENAI_CHAT, request)
    plan = await server.conductor.plan(chat, caller, keep=False)
    guards = guard_modes(chat, caller, plan.profile, server.documents.current.profiles)
    return plan.explained() | {"guards": guards}


def _model(server: Services, name: str) -> Json:
    entry = {
        "id": name,
        "object": "model",
        "created": 0,
        "owned_by": "tandem",
        "root": server.settings.model,
    }
    context = server.settings.context
    if loaded := server.peers["llm"].model:
        context = loaded.context_tokens
        entry |= {"runner": loaded.runner, "dialect": loaded.dialect, "sees_images": loaded.sees_images}
    if context:
        entry |= {"max_model_len": context, "context_length": context}
    return entry


def _decider(name: str) -> Json:
    return {
        "name": name,
        "description": "A decider for choices, scores and yes-or-no questions",
        "release_date": _NO_RELEASE_DATE,
    }


@router.get("/v1/models")
async def list_models(server: Server) -> Json:
    names = [SERVED_MODEL, *(WORKER + worker for worker in server.roster)]
    return {
        "object": "list",
        "data": [_model(server, name) for name in names],
        "models": [_decider(name) for name in server.settings.decider_models],
    }


@router.get("/v1/models/{name:path}")
async def read_model(name: str, server: Server) -> Json:
    server.chats.check_model(name)
    if not name.startswith(WORKER):
        name = SERVED_MODEL
    return _model(server, name)

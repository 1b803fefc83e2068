"""A chat route for each wire format, a request's plan explained, and its tokens counted."""

from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from tandem.actors.chat.request import Json
from tandem.api.checks.eligibility import coaching_level
from tandem.api.checks.switches import guard_modes
from tandem.api.routes.common import Server, new_router
from tandem.api.wire.anthropic.body import MessagesBody
from tandem.api.wire.format import WireFormat
from tandem.api.wire.formats import ANTHROPIC_MESSAGES, FORMATS, OLLAMA_FORMATS, OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody

router = new_router()


def add_chat_route(router: APIRouter, wire_format: WireFormat[Any]) -> None:
    async def complete_chat(body: Any, request: Request, server: Server) -> Response:
        return await server.chats.answer(wire_format, body, request)

    # FastAPI validates the body, and describes it in /openapi.json, by this annotation.
    complete_chat.__annotations__["body"] = wire_format.body_type
    router.post(wire_format.path)(complete_chat)


for _format in FORMATS:
    if _format not in OLLAMA_FORMATS:  # routes/ollama.py has those, which also load and unload a model
        add_chat_route(router, _format)


@router.post("/v1/conductor/explain")
async def explain(body: ChatBody, request: Request, server: Server) -> Json:
    sent = await request.json()
    chat = OPENAI_CHAT.read(body, sent)
    caller = server.chats.caller(OPENAI_CHAT, request, sent)
    plan = await server.conductor.plan(chat, caller, keep=False, context_tokens=server.reasoners.context_tokens())
    guards = guard_modes(chat, caller, plan.profile, server.documents.current.profiles)
    level = coaching_level(server.settings.coaching, caller, await server.conductor.ration())
    return plan.explained() | {"guards": guards, "coached": level != "off", "coaching": level}


@router.post(f"{ANTHROPIC_MESSAGES.path}/count_tokens")
async def count_tokens(body: MessagesBody, server: Server) -> Json:
    _, model = await server.names.find(body.model)
    return {"input_tokens": await server.reasoners.count_tokens(ANTHROPIC_MESSAGES.read(body, {}), model)}

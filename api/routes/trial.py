"""Try a prompt: one streamed chat that tells its own plan, under the live documents or under drafts."""

from collections.abc import Sequence
from dataclasses import replace

from fastapi import Request
from pydantic import Field
from pydantic_core import to_json
from starlette.responses import Response

from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import SERVED
from tandem.api.chat.turn import Turn
from tandem.api.conductor.plan import Plan
from tandem.api.routes.common import Server, new_router
from tandem.api.web.chat_response import TurnResponse
from tandem.api.wire.format import ReplyWriter
from tandem.api.wire.formats import OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody

router = new_router("/v1/conductor")


class Trial(ChatBody):
    drafts: dict[str, Json] = Field(default_factory=dict, max_length=5)


class _WithPlan(ReplyWriter):
    """Adds an event `{plan}` whenever the turn's plan, or the list of guards that acted, has changed."""

    def __init__(self, turn: Turn, reply: ReplyWriter) -> None:
        self._turn = turn
        self._reply = reply
        self._told: tuple[Plan | None, list[str]] = (None, [])

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        return self._reply.whole(events)

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        return self._news() + self._reply.chunks(events)

    def keep_alive(self) -> bytes:
        return self._news() + self._reply.keep_alive()

    def end(self, error: TandemError | None = None) -> bytes:
        return self._news() + self._reply.end(error)

    def _news(self) -> bytes:
        plan, guards = self._turn.plan, list(self._turn.guards)
        if plan is None or (plan, guards) == self._told:
            return b""
        self._told = (plan, guards)
        return b"data: %s\n\n" % to_json({"plan": plan.explained() | {"guards": guards}})


@router.post("/try")
async def try_prompt(body: Trial, request: Request, server: Server) -> Response:
    documents = server.documents.with_drafts(body.drafts)
    if "router" in body.drafts:
        await server.classifier.warm(documents)
    sent = {key: value for key, value in (await request.json()).items() if key != "drafts"}
    chat = OPENAI_CHAT.read(body, sent)
    caller = server.chats.caller(OPENAI_CHAT, request, sent)
    caller = replace(caller, headers={"x-tandem": "fresh", **caller.headers}, backend_key=None)
    turn = Turn(chat, caller, SERVED, documents=documents)
    reply = _WithPlan(turn, OPENAI_CHAT.reply(body, SERVED))
    return TurnResponse(turn, server.chats.stages(turn, chat), reply, stream=True)

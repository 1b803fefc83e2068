"""The one handler of chats, whatever their wire format."""

import re
from dataclasses import dataclass, replace

from starlette.requests import Request
from starlette.responses import Response

from tandem.actors.chat.request import Json
from tandem.actors.settings import Settings
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.caller import Caller
from tandem.api.reading.clients.registry import client_of
from tandem.api.web.chat_defaults import with_defaults
from tandem.api.web.chat_response import TurnResponse
from tandem.api.web.identity import account_of, caller_id, key_name, same_secret, user_ids
from tandem.api.web.model_names import ModelNames
from tandem.api.web.sign_in import SignIn
from tandem.api.wire.format import Body, WireFormat

_HEADER_SAFE = re.compile(r"[!-~]+")


@dataclass(frozen=True, slots=True)
class ChatHandler:
    settings: Settings
    sign_in: SignIn
    names: ModelNames
    stages: Rest

    async def answer(self, wire_format: WireFormat[Body], body: Body, request: Request) -> Response:
        shown, model = await self.names.find(wire_format.model(body))
        sent = await request.json()
        chat = with_defaults(wire_format.read(body, sent), self.names.defaults_of(wire_format.model(body)))
        if client_of(chat).shuffles_tools:  # or its whole prompt would be read again
            chat = replace(chat, tools=tuple(sorted(chat.tools, key=lambda tool: tool.name)))
        if chat.extra and "keep_alive" in chat.extra and not self.is_the_owners(wire_format, request):  # Ollama would
            chat = replace(chat, extra={key: value for key, value in chat.extra.items() if key != "keep_alive"})
        turn = Turn(chat, self.caller(wire_format, request, sent), model)
        turn.trace.request_bytes = len(await request.body())
        reply = wire_format.reply(body, shown)
        return TurnResponse(turn, self.stages(turn, chat), reply, stream=chat.stream)

    def is_the_owners(self, wire_format: WireFormat[Body], request: Request) -> bool:
        """The request has not come with one of the keys that the owner has given to others."""
        return not key_name(wire_format.credential(request.headers), self.settings)

    def caller(self, wire_format: WireFormat[Body], request: Request, sent: Json) -> Caller:
        credential = wire_format.credential(request.headers)
        users = user_ids(sent, request.headers)
        return Caller(
            origin=f"{request.scope['scheme']}://{request.headers['host']}",
            headers=dict(request.headers),
            backend_key=self._backend_key(credential),
            id=caller_id(credential, users, self.settings),
            account=account_of(credential, users, self.settings),
        )

    def _backend_key(self, credential: str) -> str | None:
        """Never one that means something to this server."""
        if not self.settings.pass_client_key or self.settings.api_key:
            return None
        if same_secret(credential, self.sign_in.admin_token) or not _HEADER_SAFE.fullmatch(credential):
            return None
        return credential

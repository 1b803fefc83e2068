"""The one handler of chats, whatever their wire format."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from tandem.actors.errors import NotFoundError
from tandem.actors.settings import Settings
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import WORKER, Turn
from tandem.api.conductor.caller import Caller
from tandem.api.web.access import same_secret
from tandem.api.web.chat_response import TurnResponse
from tandem.api.web.sign_in import SignIn
from tandem.api.wire.format import Body, WireFormat

SERVED_MODEL = "tandem"

_HEADER_SAFE = re.compile(r"[!-~]+")


@dataclass(frozen=True, slots=True)
class ChatHandler:
    settings: Settings
    sign_in: SignIn
    worker_ids: Collection[str]
    stages: Rest
    backend_models: Callable[[], Mapping[str, str]] = dict

    async def answer(self, wire_format: WireFormat[Body], body: Body, request: Request) -> Response:
        shown, model = self.find_model(wire_format.model(body))
        chat = wire_format.read(body, await request.json())
        turn = Turn(chat, self.caller(wire_format, request), model)
        reply = wire_format.reply(body, shown)
        return TurnResponse(turn, self.stages(turn, chat), reply, stream=chat.stream)

    def find_model(self, name: str | None) -> tuple[str, str]:
        """Its name for the client, and for the stages. One that is not known means the served model."""
        name = name or SERVED_MODEL
        self.check_model(name)
        if name.startswith((WORKER, "backend:")):
            return name, name
        if name != SERVED_MODEL and (remote := self.backend_models().get(name)):
            return name, remote
        return SERVED_MODEL, SERVED_MODEL

    def check_model(self, model: str) -> None:
        if model.startswith(WORKER) and model.removeprefix(WORKER) not in self.worker_ids:
            message = f"There is no {model[:140]!r}; see /v1/models."
            raise NotFoundError(message, param="model", code="model_not_found")

    def caller(self, wire_format: WireFormat[Body], request: Request) -> Caller:
        origin = f"{request.scope['scheme']}://{request.headers['host']}"
        credential = wire_format.credential(request.headers)
        return Caller(origin, dict(request.headers), self._backend_key(credential))

    def _backend_key(self, credential: str) -> str | None:
        """A credential goes on to a backend only if it means nothing to this server."""
        if self.settings.api_key or same_secret(credential, self.sign_in.admin_token):
            return None
        if not _HEADER_SAFE.fullmatch(credential):
            return None
        return credential

"""Anthropic's messages as a wire format."""

from collections.abc import Mapping

from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.wire.anthropic.body import MessagesBody
from tandem.api.wire.anthropic.reply import MessageReply, write_error
from tandem.api.wire.anthropic.request import read_request
from tandem.api.wire.format import bearer


class AnthropicMessages:
    path = "/v1/messages"
    body_type = MessagesBody

    def credential(self, headers: Mapping[str, str]) -> str:
        return bearer(headers) or headers.get("x-api-key", "").strip()

    def model(self, body: MessagesBody) -> str | None:
        return body.model

    def read(self, body: MessagesBody, sent: Json) -> ChatRequest:
        return read_request(body)

    def reply(self, body: MessagesBody, model: str) -> MessageReply:
        return MessageReply(model, wants_nothing=body.max_tokens == 0)

    def error_body(self, error: TandemError) -> Json:
        return write_error(error)

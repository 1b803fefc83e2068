"""OpenAI's chat completions as a wire format."""

from collections.abc import Mapping

from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.wire.format import bearer
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.wire.openai_chat.client_reply import Reply, write_error
from tandem.api.wire.openai_chat.client_request import read_request


class OpenAIChat:
    path = "/v1/chat/completions"
    body_type = ChatBody

    def credential(self, headers: Mapping[str, str]) -> str:
        return bearer(headers)

    def model(self, body: ChatBody) -> str | None:
        return body.model

    def read(self, body: ChatBody, sent: Json) -> ChatRequest:
        return read_request(body, sent)

    def reply(self, body: ChatBody, model: str) -> Reply:
        return Reply(model, wants_usage=body.wants_usage)

    def error_body(self, error: TandemError) -> Json:
        return write_error(error)

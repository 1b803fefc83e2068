"""OpenAI's responses as a wire format."""

from collections.abc import Mapping

from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.wire.format import bearer
from tandem.api.wire.openai_chat.client_reply import write_error
from tandem.api.wire.responses.body import ResponsesBody
from tandem.api.wire.responses.reply import ResponseReply
from tandem.api.wire.responses.request import read_request


class OpenAIResponses:
    path = "/v1/responses"
    body_type = ResponsesBody

    def credential(self, headers: Mapping[str, str]) -> str:
        return bearer(headers)

    def model(self, body: ResponsesBody) -> str | None:
        return body.model

    def read(self, body: ResponsesBody, sent: Json) -> ChatRequest:
        return read_request(body)

    def reply(self, body: ResponsesBody, model: str) -> ResponseReply:
        return ResponseReply(body, model)

    def error_body(self, error: TandemError) -> Json:
        return write_error(error)

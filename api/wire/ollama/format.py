"""The two formats."""

from collections.abc import Mapping

from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.wire.format import bearer
from tandem.api.wire.ollama.body import GenerateBody, OllamaBody, OllamaChatBody
from tandem.api.wire.ollama.context import turns_in
from tandem.api.wire.ollama.reply import Reply
from tandem.api.wire.ollama.request import read_chat, read_generate


class _Ollama:
    def credential(self, headers: Mapping[str, str]) -> str:
        return bearer(headers)

    def model(self, body: OllamaBody) -> str | None:
        return body.model

    def reply(self, body: OllamaBody, model: str) -> Reply:
        turns = None
        if isinstance(body, GenerateBody) and not body.raw:
            turns = [*turns_in(body.context), body.prompt or ""]
        return Reply(body.model or model, is_chat=isinstance(body, OllamaChatBody), turns=turns)

    def error_body(self, error: TandemError) -> Json:
        return {"error": error.message}


class OllamaChat(_Ollama):
    path = "/api/chat"
    body_type = OllamaChatBody

    def read(self, body: OllamaChatBody, sent: Json) -> ChatRequest:
        return read_chat(body)


class OllamaGenerate(_Ollama):
    path = "/api/generate"
    body_type = GenerateBody

    def read(self, body: GenerateBody, sent: Json) -> ChatRequest:
        return read_generate(body)

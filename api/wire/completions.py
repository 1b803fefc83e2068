"""OpenAI's plain completions as a wire format: a text is continued, with no template and no notes."""

import secrets
import time
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Logprob
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json
from tandem.actors.errors import BadRequestError, TandemError
from tandem.api.wire.format import bearer
from tandem.api.wire.openai_chat.body import GenerationBody
from tandem.api.wire.openai_chat.client_reply import DataStream, server_sent, write_error, write_usage
from tandem.api.wire.openai_chat.client_request import read_sampling, read_stop

_DEFAULT_MAX_TOKENS = 16


class CompletionBody(GenerationBody):
    prompt: str | Annotated[list[str], Field(min_length=1, max_length=1)]
    logprobs: int | None = Field(None, ge=0, le=20)
    best_of: int | None = Field(None, ge=1)
    suffix: str | None = None
    echo: bool | None = None


def _refuse_what_cannot_be_honoured(body: CompletionBody) -> None:
    for key in ("n", "best_of"):
        if getattr(body, key) not in (None, 1):
            raise BadRequestError(f"`{key}` must be 1; send one request for each answer.", param=key)
    if body.suffix:
        message = "`suffix` is not supported; write the model's own fill-in tokens into `prompt`."
        raise BadRequestError(message, param="suffix")
    if body.echo:
        raise BadRequestError("`echo` is not supported; leave it out.", param="echo")
    if (body.model or "").startswith("worker/"):
        raise BadRequestError("A worker only chats; ask it at /v1/chat/completions.", param="model")


def _word(entry: Logprob) -> str:
    return entry.token.decode(errors="replace")


def _choice(events: Sequence[ChatEvent]) -> Json:
    deltas = [event for event in events if isinstance(event, Delta)]
    reason = next((event.reason for event in events if isinstance(event, Finished)), None)
    logprobs = None
    if entries := [entry for delta in deltas for entry in delta.logprobs]:
        logprobs = {
            "tokens": list(map(_word, entries)),
            "token_logprobs": [entry.logprob for entry in entries],
            "top_logprobs": [{_word(top): top.logprob for top in entry.top} for entry in entries],
        }
    text = "".join(delta.content for delta in deltas)
    return {"index": 0, "text": text, "logprobs": logprobs, "finish_reason": reason}


class CompletionReply(DataStream):
    def __init__(self, model: str, *, wants_usage: bool) -> None:
        self._wants_usage = wants_usage
        self._head = {
            "id": f"cmpl-{secrets.token_hex(12)}",
            "object": "text_completion",
            "created": int(time.time()),
            "model": model,
        }

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        finished = next(event for event in reversed(events) if isinstance(event, Finished))
        return self._head | {"choices": [_choice(events)], "usage": write_usage(finished)}

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        chunks = []
        for event in events:
            if isinstance(event, Delta | Finished):
                chunks.append(self._head | {"choices": [_choice([event])]})
            if isinstance(event, Finished) and self._wants_usage:
                chunks.append(self._head | {"choices": [], "usage": write_usage(event)})
        return b"".join(map(server_sent, chunks))


class OpenAICompletions:
    path = "/v1/completions"
    body_type = CompletionBody

    def credential(self, headers: Mapping[str, str]) -> str:
        return bearer(headers)

    def model(self, body: CompletionBody) -> str | None:
        return body.model

    def read(self, body: CompletionBody, sent: Json) -> ChatRequest:
        _refuse_what_cannot_be_honoured(body)
        return ChatRequest(
            messages=(ChatMessage("user", body.prompt if isinstance(body.prompt, str) else body.prompt[0]),),
            is_plain_text=True,
            sampling=read_sampling(body),
            max_tokens=body.max_tokens if "max_tokens" in sent else _DEFAULT_MAX_TOKENS,
            stop=read_stop(body),
            ignore_eos=bool(body.ignore_eos),
            top_logprobs=body.logprobs,
            stream=bool(body.stream),
        )

    def reply(self, body: CompletionBody, model: str) -> CompletionReply:
        return CompletionReply(model, wants_usage=body.wants_usage)

    def error_body(self, error: TandemError) -> Json:
        return write_error(error)

"""OpenAI's embeddings, in the gaps that chats leave."""

import base64
import struct
from typing import Annotated, Any, Literal

from fastapi import Request
from pydantic import BeforeValidator, Field, StringConstraints

from tandem.actors.chat.request import Json
from tandem.api.routes.common import Server, new_router
from tandem.api.web.bodies import while_connected
from tandem.api.wire.checks import Lenient, ModelName
from tandem.api.wire.formats import OPENAI_CHAT

router = new_router("/v1")

MAX_TEXTS = 2_048
MAX_TEXT_CHARS = 20_000


def _refuse_tokens(given: Any) -> Any:
    if isinstance(given, list) and given and isinstance(given[0], int | list):
        raise ValueError(
            "it holds token ids, which belong to another model's tokenizer; send text "
            "(in LangChain, with check_embedding_ctx_length=False)"
        )
    return given


Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT_CHARS)]
Texts = Annotated[list[Text], Field(min_length=1, max_length=MAX_TEXTS, fail_fast=True)]


class EmbeddingsBody(Lenient):
    model: ModelName | None = None
    input: Annotated[Text | Texts, BeforeValidator(_refuse_tokens)]
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None


def _encoded(vector: tuple[float, ...], encoding: str | None) -> str | tuple[float, ...]:
    if encoding == "base64":
        return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
    return vector


@router.post("/embeddings")
async def embed(body: EmbeddingsBody, request: Request, server: Server) -> Json:
    texts = [body.input] if isinstance(body.input, str) else body.input
    key = server.chats.caller(OPENAI_CHAT, request, {}).backend_key
    work = server.vectors.embed(body.model, texts, dimensions=body.dimensions, truncate=False, key=key)
    embedded = await while_connected(request.receive, work)
    data = [
        {"object": "embedding", "index": index, "embedding": _encoded(vector, body.encoding_format)}
        for index, vector in enumerate(embedded.vectors)
    ]
    usage = {"prompt_tokens": embedded.tokens, "total_tokens": embedded.tokens}
    return {"object": "list", "model": embedded.model, "data": data, "usage": usage}

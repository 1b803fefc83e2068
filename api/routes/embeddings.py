"""OpenAI's embeddings, by MiniLM, in the gaps that chats leave."""

import base64
import struct
from typing import Annotated, Literal

from fastapi import Request
from pydantic import Field, StringConstraints

from tandem.actors.chat.request import Json
from tandem.actors.errors import BadRequestError, NotFoundError
from tandem.actors.messages.decider import Answer
from tandem.actors.settings import MINILM
from tandem.api.deciding.asking import Inquiry
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.web.bodies import while_connected
from tandem.api.wire.checks import Lenient, ModelName

router = new_router("/v1")

MAX_TEXTS = 2_048
MAX_TEXT_CHARS = 20_000

_NAMES = ("tandem", MINILM, "all-minilm-l6-v2")
_TEXTS_IN_A_JOB = 16
_BUDGET_MS = 60_000  # for each job

Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT_CHARS)]


class EmbeddingsBody(Lenient):
    model: ModelName | None = None
    input: Text | Annotated[list[Text], Field(min_length=1, max_length=MAX_TEXTS, fail_fast=True)]
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None


def _check_model(server: Services, name: str | None) -> None:
    """Vectors of different models cannot be compared, so no other name is taken to mean this one."""
    if MINILM not in server.settings.decider_models:
        raise NotFoundError("This server has no embedding model; add minilm to --deciders.", code="model_not_found")
    if name and name.lower().removeprefix("sentence-transformers/") not in _NAMES:
        message = f"There is no embedding model {name[:80]!r}; this server has {MINILM}."
        raise NotFoundError(message, param="model", code="model_not_found")


def _check_answer(answer: Answer, index: int, dimensions: int | None) -> None:
    if answer.truncated:
        message = f"Input {index} has {answer.tokens} tokens, past {MINILM}'s maximum context length of 512. Split it."
        raise BadRequestError(message, param="input", code="context_length_exceeded")
    if dimensions not in (None, len(answer.vector)):
        raise BadRequestError(f"{MINILM} has {len(answer.vector)} dimensions; leave them out.", param="dimensions")


async def _embed(server: Services, texts: list[str], dimensions: int | None) -> list[Answer]:
    answers: list[Answer] = []
    for first in range(0, len(texts), _TEXTS_IN_A_JOB):
        batch = tuple(texts[first : first + _TEXTS_IN_A_JOB])
        inquiry = Inquiry(batch, (), MINILM, _BUDGET_MS, clip=False, embed=True)
        for (answer,) in (await server.asking.ask("ask", inquiry)).answers:
            _check_answer(answer, len(answers), dimensions)
            answers.append(answer)
    return answers


def _encoded(vector: tuple[float, ...], encoding: str | None) -> str | tuple[float, ...]:
    if encoding == "base64":
        return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
    return vector


@router.post("/embeddings")
async def embed(body: EmbeddingsBody, request: Request, server: Server) -> Json:
    _check_model(server, body.model)
    texts = [body.input] if isinstance(body.input, str) else body.input
    answers = await while_connected(request.receive, _embed(server, texts, body.dimensions))
    data = [
        {"object": "embedding", "index": index, "embedding": _encoded(answer.vector, body.encoding_format)}
        for index, answer in enumerate(answers)
    ]
    tokens = sum(answer.tokens for answer in answers)
    return {"object": "list", "model": MINILM, "data": data, "usage": {"prompt_tokens": tokens, "total_tokens": tokens}}

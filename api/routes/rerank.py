"""Reranking by a cross-encoder, in the shape that Cohere's, Jina's and llama.cpp's clients share."""

from typing import Annotated

from fastapi import Request
from pydantic import Field, StringConstraints

from tandem.actors.chat.request import Json
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.embeddings import MAX_TEXT_CHARS, MAX_TEXTS, Text
from tandem.api.web.bodies import while_connected
from tandem.api.wire.checks import Lenient, ModelName

router = new_router()

_Passage = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARS)]


class Document(Lenient):
    text: _Passage


class RerankBody(Lenient):
    model: ModelName | None = None
    query: Text
    documents: list[_Passage | Document] = Field(max_length=MAX_TEXTS, fail_fast=True)
    top_n: int | None = Field(None, ge=1)
    return_documents: bool | None = None


@router.post("/rerank")
@router.post("/v1/rerank")
@router.post("/v2/rerank")
async def rerank(body: RerankBody, request: Request, server: Server) -> Json:
    texts = [document if isinstance(document, str) else document.text for document in body.documents]
    scored = await while_connected(request.receive, server.vectors.rerank(body.model, body.query, texts))
    results = []
    for index in sorted(range(len(texts)), key=lambda index: -scored.vectors[index][0])[: body.top_n]:
        document = {"document": {"text": texts[index]}} if body.return_documents else {}
        results.append({"index": index, "relevance_score": scored.vectors[index][0], **document})
    return {"object": "list", "model": scored.model, "results": results, "usage": {"total_tokens": scored.tokens}}

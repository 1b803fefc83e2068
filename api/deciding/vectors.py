"""Embeddings and rerank scores: by MiniLM, by a model on this machine, or by a backend."""

import contextlib
import math
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationError

from tandem.actors.errors import BackendError, BadRequestError, NotFoundError
from tandem.actors.local_models.model import LocalModel, Use
from tandem.actors.messages.decider import Answer, Text
from tandem.actors.settings import MINILM, Settings, backend_model
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.reasoner import Reasoners

_MINILMS_NAMES = ("tandem", MINILM, "all-minilm", "all-minilm-l6-v2")
_TEXTS_IN_A_JOB = 16
_BUDGET_MS = 60_000  # for each job


class _Embedding(BaseModel):
    index: int = 0
    embedding: tuple[float, ...]


class _Usage(BaseModel):
    prompt_tokens: int = 0


class _BackendsReply(BaseModel):
    data: list[_Embedding]
    usage: _Usage | None = None


@dataclass(frozen=True, slots=True)
class Embedded:
    model: str
    vectors: list[tuple[float, ...]]
    tokens: int


@dataclass(frozen=True, slots=True)
class Vectors:
    """Those of different models cannot be compared, so no name is taken to mean another model."""

    settings: Settings
    asking: Asking
    reasoners: Reasoners
    backends: Mapping[str, Backend]

    async def embed(
        self, name: str | None, texts: Sequence[str], *, dimensions: int | None, truncate: bool, key: str | None
    ) -> Embedded:
        name = name or MINILM
        if remote := self._on_a_backend(name):
            return await self._embed_on_backend(name, *remote, texts, dimensions, key)
        model = None if self.is_minilm(name) else await self._find(name, "embedding")
        shown = model.name if model else MINILM
        answers: list[Answer] = []
        async with contextlib.aclosing(self._answers(model, texts)) as coming:
            async for answer in coming:
                _check(answer, len(answers), shown, dimensions, truncate=truncate)
                answers.append(answer)
        return Embedded(
            shown,
            [_shortened(answer.vector, dimensions) for answer in answers],
            sum(answer.tokens for answer in answers),
        )

    async def rerank(self, name: str | None, query: str, documents: Sequence[str]) -> Embedded:
        """Each vector holds a document's score. A pair that is too long is cut, as such models are trained."""
        model = await self._find(name, "reranking")
        answers = [answer async for answer in self._answers(model, [[query, document] for document in documents])]
        return Embedded(model.name, [answer.vector for answer in answers], sum(answer.tokens for answer in answers))

    def is_minilm(self, name: str) -> bool:
        plain = name.lower().removeprefix("sentence-transformers/").removesuffix(":latest")
        return plain in _MINILMS_NAMES and MINILM in self.settings.decider_models and name not in self.settings.models

    def _on_a_backend(self, name: str) -> tuple[str, str] | None:
        if name in self.settings.models:
            return backend_model(self.settings.models[name].model)
        listed = self.reasoners.backend_models()
        return backend_model(listed.get(name) or listed.get(f"{name}:latest") or name)

    async def _find(self, name: str | None, use: Use) -> LocalModel:
        """With no name, the only one of its use."""
        local = self.reasoners.local
        found = await local.find(name or "")
        others = [model for model in local.catalog.models if model.use == use]
        if found and found.use == use:
            return found
        if not name and len(others) == 1:
            return others[0]
        names = [MINILM] * (use == "embedding" and self.is_minilm(MINILM)) + [model.name for model in others[:10]]
        has = f"This server has {', '.join(names)}." if names else "Get one with `tandem models pull`."
        problem = f"There is no {use} model {name[:140]!r}." if name else f"Name a {use} model."
        raise NotFoundError(f"{problem} {has}", param="model", code="model_not_found")

    async def _answers(self, model: LocalModel | None, texts: Sequence[Text]) -> AsyncGenerator[Answer, None]:
        inquiry = Inquiry((), (), MINILM, _BUDGET_MS, clip=False, embed=True, actor=model.actor if model else "")
        async with self.reasoners.leases.using(model.actor, model) if model else contextlib.nullcontext():
            for first in range(0, len(texts), _TEXTS_IN_A_JOB):
                job = replace(inquiry, texts=tuple(texts[first : first + _TEXTS_IN_A_JOB]))
                for (answer,) in (await self.asking.ask("ask", job)).answers:
                    yield answer

    async def _embed_on_backend(
        self, shown: str, backend_id: str, name: str, texts: Sequence[str], dimensions: int | None, key: str | None
    ) -> Embedded:
        if backend_id not in self.backends:
            message = f"There is no backend {backend_id[:80]!r}; start the server with --backend ID=URL."
            raise NotFoundError(message, param="model", code="model_not_found")
        body = {"model": name, "input": list(texts), "encoding_format": "float"}
        content = await self.backends[backend_id].embed(body | ({"dimensions": dimensions} if dimensions else {}), key)
        with contextlib.suppress(ValidationError):
            reply = _BackendsReply.model_validate_json(content)
            if len(reply.data) == len(texts):
                vectors = [entry.embedding for entry in sorted(reply.data, key=lambda entry: entry.index)]
                return Embedded(shown, vectors, reply.usage.prompt_tokens if reply.usage else 0)
        raise BackendError(f"The backend {backend_id} did not answer with an embedding for each text.")


def _check(answer: Answer, index: int, model: str, dimensions: int | None, *, truncate: bool) -> None:
    if answer.truncated and not truncate:
        message = f"Input {index} has {answer.tokens} tokens, past the maximum context length of {model}. Split it."
        raise BadRequestError(message, param="input", code="context_length_exceeded")
    if dimensions is not None and not 0 < dimensions <= len(answer.vector):
        raise BadRequestError(f"{model} has {len(answer.vector)} dimensions; ask for 1 to that.", param="dimensions")


def _shortened(vector: tuple[float, ...], dimensions: int | None) -> tuple[float, ...]:
    """Its beginning, at a length of one, as OpenAI and Ollama give it."""
    if dimensions in (None, len(vector)):
        return vector
    length = math.hypot(*vector[:dimensions]) or 1.0
    return tuple(value / length for value in vector[:dimensions])

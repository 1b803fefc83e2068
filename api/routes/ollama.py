"""Ollama's API, for the programs that speak only that."""

import contextlib
import hashlib
import json
import math
import time
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Request
from pydantic import Field
from starlette.responses import JSONResponse, Response

from tandem.actors.chat.request import Json
from tandem.actors.errors import BadRequestError, ForbiddenError, NotFoundError
from tandem.actors.local_models.model import LocalModel
from tandem.actors.settings import MINILM, SERVED, Duration
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.embeddings import MAX_TEXT_CHARS, MAX_TEXTS
from tandem.api.routes.local_models import load, local_models, unload
from tandem.api.routes.status import ledger
from tandem.api.services import Services
from tandem.api.web.bodies import while_connected
from tandem.api.wire.checks import Lenient, ModelName
from tandem.api.wire.formats import OLLAMA_CHAT, OLLAMA_GENERATE
from tandem.api.wire.ollama.body import GenerateBody, OllamaBody, OllamaChatBody

router = new_router("/api")

API_VERSION = "0.24.0"  # clients turn features on by it, so it is that of the Ollama whose API this follows
_NEVER = "2999-01-01T00:00:00Z"  # a model stays until its room is wanted
_ASSURED_CONTEXT = 16_384  # of a model that is not loaded yet, where the memory allows


class EmbedBody(Lenient):
    model: ModelName | None = None
    input: str | Annotated[list[str], Field(max_length=MAX_TEXTS, fail_fast=True)]
    truncate: bool | None = None
    dimensions: int | None = None
    keep_alive: Duration | None = None


class OneEmbeddingBody(Lenient):
    model: ModelName | None = None
    prompt: str
    keep_alive: Duration | None = None


class ShowBody(Lenient):
    model: ModelName | None = None
    name: ModelName | None = None


async def _actor_of(server: Services, name: str | None) -> str | None:
    """None for what Tandem does not load and unload."""
    local = server.reasoners.local
    if name and not server.names.created.find(name):
        files = (await local.last_read()).find(name)
        if files and files.use != "chat":
            return files.actor
        if server.vectors.is_minilm(name) and name.removesuffix(":latest") != SERVED:
            return None
    _, model = await server.names.find(name)
    if model == SERVED and server.settings.reasoner_names == ["llm"]:
        return "llm"
    return model if local.of_actor(model) else None


async def _take_keep_alive(server: Services, name: str | None, seconds: float | None, request: Request) -> None:
    if seconds is not None and server.chats.is_the_owners(OLLAMA_CHAT, request):
        with contextlib.suppress(NotFoundError):  # the request itself says so
            if actor := await _actor_of(server, name):
                server.reasoners.leases.keep_alive(actor, seconds)


async def _load_or_unload(server: Services, body: OllamaBody, request: Request) -> Response:
    """What a request with no prompt asks for."""
    unloads = body.keep_alive == 0
    if unloads and not server.chats.is_the_owners(OLLAMA_CHAT, request):
        raise ForbiddenError("Only the owner may unload a model, with TANDEM_API_KEY or the admin token.")
    if not unloads:
        await _take_keep_alive(server, body.model, body.keep_alive, request)
    if actor := await _actor_of(server, body.model):
        await while_connected(request.receive, (unload if unloads else load)(server, actor))
    ending = {"done": True, "done_reason": "unload" if unloads else "load"}
    return JSONResponse(OLLAMA_CHAT.reply(body, SERVED).piece() | ending)


@router.post("/chat")
async def chat(body: OllamaChatBody, request: Request, server: Server) -> Response:
    if not body.messages:
        return await _load_or_unload(server, body, request)
    await _take_keep_alive(server, body.model, body.keep_alive, request)
    return await server.chats.answer(OLLAMA_CHAT, body, request)


@router.post("/generate")
async def generate(body: GenerateBody, request: Request, server: Server) -> Response:
    if not body.prompt and not body.images:
        return await _load_or_unload(server, body, request)
    await _take_keep_alive(server, body.model, body.keep_alive, request)
    return await server.chats.answer(OLLAMA_GENERATE, body, request)


def _of_length_one(vector: tuple[float, ...]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [value / length for value in vector]


@router.post("/embed")
async def embed(body: EmbedBody, request: Request, server: Server) -> Json:
    started_ns = time.monotonic_ns()
    texts = [body.input] if isinstance(body.input, str) else body.input
    key = server.chats.caller(OLLAMA_CHAT, request, {}).backend_key
    truncate = body.truncate is not False
    if not truncate and any(len(text) > MAX_TEXT_CHARS for text in texts):
        raise BadRequestError(f"A text may have {MAX_TEXT_CHARS} characters; split it.", param="input")
    texts = [text[:MAX_TEXT_CHARS] for text in texts]
    await _take_keep_alive(server, body.model or MINILM, body.keep_alive, request)
    work = server.vectors.embed(body.model, texts, dimensions=body.dimensions, truncate=truncate, key=key)
    embedded = await while_connected(request.receive, work)
    return {
        "model": body.model or embedded.model,
        "embeddings": list(map(_of_length_one, embedded.vectors)),
        "total_duration": time.monotonic_ns() - started_ns,
        "prompt_eval_count": embedded.tokens,
    }


@router.post("/embeddings")
async def embed_one(body: OneEmbeddingBody, request: Request, server: Server) -> Json:
    key = server.chats.caller(OLLAMA_CHAT, request, {}).backend_key
    await _take_keep_alive(server, body.model or MINILM, body.keep_alive, request)
    work = server.vectors.embed(body.model, [body.prompt[:MAX_TEXT_CHARS]], dimensions=None, truncate=True, key=key)
    return {"embedding": (await while_connected(request.receive, work)).vectors[0]}


def _files_of(server: Services, model: str) -> LocalModel | None:
    local = server.reasoners.local
    return local.served if model == SERVED else local.of_actor(model)


def _entry(name: str, files: LocalModel | None) -> Json:
    details: Json = {"parent_model": "", "format": "", "family": "", "families": []}
    details |= {"parameter_size": "", "quantization_level": ""}
    if files:
        details |= {"format": "safetensors" if files.path.is_dir() else "gguf", "family": files.family}
        details |= {"families": [files.family], "parameter_size": files.parameter_size}
        details["quantization_level"] = files.quantisation
    stamp = repr([name, files and (files.size_bytes, files.modified_at)])
    return {
        "name": name,
        "model": name,
        "modified_at": datetime.fromtimestamp(files.modified_at if files else 0, UTC).isoformat(),
        "size": files.size_bytes if files else 0,
        "digest": hashlib.sha256(stamp.encode(errors="replace")).hexdigest(),
        "details": details,
    }


@router.get("/tags")
async def list_models(server: Server) -> Json:
    entries = [_entry(name, _files_of(server, model)) for name, model in (await server.names.for_chat()).items()]
    embedders = [model for model in server.reasoners.local.catalog.models if model.use == "embedding"]
    return {"models": entries + [_entry(model.name, model) for model in embedders]}


@router.post("/show")
async def show(body: ShowBody, server: Server) -> Json:
    name = body.model or body.name
    if not name:
        raise BadRequestError("Name a `model`.", param="model")
    files = (await server.reasoners.local.refresh()).find(name)
    context = files and files.trained_context
    capabilities = ["embedding"]
    if not (files and files.use == "embedding") and name != MINILM:
        _, model = await server.names.find(name)
        files = _files_of(server, model)
        context = server.reasoners.context_tokens(model) or (files and min(files.trained_context, _ASSURED_CONTEXT))
        info = server.peers["llm" if model == SERVED else model].model
        # A model that does not think takes `think` too, and any model can be given tools.
        capabilities = ["completion", "tools", "thinking", *["vision"] * bool(info and info.sees_images)]
    family = files.family if files else "unknown"
    facts: dict[str, Any] = {"general.architecture": family, "general.basename": name}
    entry = _entry(name, files)
    defaults = server.names.defaults_of(name).for_chats if "completion" in capabilities else {}
    return {
        "system": defaults.pop("system", ""),
        "parameters": "\n".join(
            f"{key} {json.dumps(one, ensure_ascii=False)}"
            for key, value in defaults.items()
            for one in (value if key == "stop" else [value])
        ),
        "details": entry["details"],
        "modified_at": entry["modified_at"],
        "model_info": facts | ({f"{family}.context_length": context} if context else {}),
        "capabilities": capabilities,
    }


@router.get("/ps")
async def list_loaded(server: Server) -> Json:
    holdings = await ledger(server)
    entries = []
    for name, (actor, files) in (await local_models(server)).items():
        if (info := server.peers[actor].model) and server.peers[actor].address:
            size = holdings[actor].claim_bytes if actor in holdings else 0
            sizes = {"size": size, "size_vram": 0 if info.device == "cpu" else size}
            left_s = server.reasoners.leases.expires_in_s(actor)
            expiry = _NEVER if left_s is None else (datetime.now(UTC) + timedelta(seconds=left_s)).isoformat()
            entries.append(_entry(name, files) | sizes | {"expires_at": expiry, "context_length": info.context_tokens})
    return {"models": entries}


@router.get("/version")
async def read_version() -> Json:
    return {"version": API_VERSION, "tandem": version("tandem-conductor")}

"""The part of Ollama's API that adds and removes models."""

import asyncio
import contextlib
import json
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Self

from fastapi import Request
from pydantic import Field, model_validator
from starlette.responses import JSONResponse, Response, StreamingResponse

from tandem.actors.chat.request import Json
from tandem.actors.errors import BadRequestError, BusyError, ForbiddenError, NotFoundError, TandemError
from tandem.actors.settings import ChatDefaults, can_name_a_model
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.web.bodies import while_connected
from tandem.api.web.created_models import CreatedModel
from tandem.api.web.identity import same_secret
from tandem.api.wire.checks import Lenient, ModelName
from tandem.api.wire.formats import OLLAMA_CHAT

router = new_router("/api")

_SUCCESS = {"status": "success"}
_NOT_CREATED = ("files", "adapters", "template", "messages", "quantize")


class Named(Lenient):
    model: ModelName = ""
    name: ModelName = ""  # the `ollama` command fills this one, and sends the other empty
    stream: bool | None = None

    @model_validator(mode="after")
    def _is_named(self) -> Self:
        self.model = self.model or self.name
        if not self.model:
            raise ValueError("name a `model`")
        return self


class CreateBody(Named):
    base: ModelName | None = Field(None, alias="from")
    system: str | None = Field(None, max_length=100_000)
    parameters: ChatDefaults | None = None


class CopyBody(Lenient):
    source: ModelName
    destination: ModelName


def _require_the_owner(server: Services, request: Request) -> None:
    if not server.chats.is_the_owners(OLLAMA_CHAT, request):
        raise ForbiddenError("Only the owner may add or remove a model, with TANDEM_API_KEY or the admin token.")


async def _is_here(server: Services, name: str) -> bool:
    with contextlib.suppress(NotFoundError):
        if not (await server.reasoners.local.refresh()).find(name) and not server.vectors.is_minilm(name):
            await server.names.find(name)
        return True
    return False


async def _download(server: Services, name: str) -> AsyncGenerator[Json, None]:
    """By `tandem models pull`, since a process can be ended, and may import torch to inspect the model."""
    if server.pulling:
        raise BusyError(f"{server.pulling} is being pulled. Try again when that has ended.")
    server.pulling = name
    pipe = asyncio.subprocess.PIPE
    command = ["-P", "-m", "tandem.ops", "models", "pull", "--json", "--", name]
    process = None
    try:
        yield {"status": "pulling manifest"}
        process = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=pipe, stderr=pipe)
        assert process.stdout
        assert process.stderr
        complaint = asyncio.ensure_future(process.stderr.read())
        async for line in process.stdout:
            yield json.loads(line)
        if await process.wait():
            last_line = (await complaint).decode(errors="replace").strip().rpartition("\n")[2]
            raise BadRequestError(last_line.removeprefix("tandem: ") or "The download died.", param="model")
        await server.reasoners.local.refresh(at_once=True)
        yield _SUCCESS
    finally:
        server.pulling = None
        if process and process.returncode is None:
            process.kill()


async def _as_lines(steps: AsyncGenerator[Json, None]) -> AsyncGenerator[str, None]:
    async with aclosing(steps):
        try:
            async for step in steps:
                yield json.dumps(step) + "\n"
        except TandemError as error:
            yield json.dumps({"error": error.message}) + "\n"


async def _last(steps: AsyncGenerator[Json, None]) -> Json:
    return [step async for step in steps][-1]


def _success() -> Response:
    """It is one JSON object, and a stream of one line."""
    return Response(json.dumps(_SUCCESS) + "\n", media_type="application/json")


@router.post("/pull")
async def pull(body: Named, request: Request, server: Server) -> Response:
    if await _is_here(server, body.model):
        return _success()
    _require_the_owner(server, request)
    is_the_admin = same_secret(OLLAMA_CHAT.credential(request.headers), server.sign_in.admin_token)
    if not (server.settings.allow_pull or is_the_admin):
        raise ForbiddenError(
            f"{body.model[:140]} is not on this machine. Get it there with `tandem models pull`, or let clients "
            "download models with TANDEM_ALLOW_PULL=1. The served model is called tandem."
        )
    steps = _download(server, body.model)
    if body.stream is False:
        return JSONResponse(await while_connected(request.receive, _last(steps)))
    return StreamingResponse(_as_lines(steps), media_type="application/x-ndjson")


async def _create(server: Services, name: str, base: str, own: Json) -> None:
    bare = name.removesuffix(":latest")
    if not can_name_a_model(bare) or bare in server.settings.models:
        raise BadRequestError(f"{name[:140]!r} is taken; choose another name.", param="model")
    await server.names.find(base)
    inherited = server.names.defaults_of(base).for_chats
    earlier = server.names.created.find(base)
    server.names.created.put(name, CreatedModel(model=earlier.model if earlier else base, **inherited | own))


@router.post("/create")
async def create(body: CreateBody, request: Request, server: Server) -> Response:
    _require_the_owner(server, request)
    sent = await request.json()
    if part := next(filter(sent.get, _NOT_CREATED), None if body.base else "no `from`"):
        problem = f"A model is created FROM one that is here, with SYSTEM and PARAMETER alone; this one has {part}."
        raise BadRequestError(problem)
    own = (body.parameters.for_chats if body.parameters else {}) | ({"system": body.system} if body.system else {})
    await _create(server, body.model, body.base or "", own)
    return _success()


@router.post("/copy")
async def copy(body: CopyBody, request: Request, server: Server) -> Response:
    _require_the_owner(server, request)
    await _create(server, body.destination, body.source, {})
    return Response()


@router.delete("/delete")
async def delete(body: Named, request: Request, server: Server) -> Response:
    _require_the_owner(server, request)
    if not server.names.created.find(body.model):
        raise NotFoundError(f"{body.model[:140]!r} is no created model; `tandem models rm` deletes a downloaded one.")
    server.names.created.delete(body.model)
    return Response()

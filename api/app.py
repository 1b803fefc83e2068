"""The routes, behind the access rules."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from tandem.actors.errors import NotFoundError
from tandem.api.routes import (
    actors,
    chat,
    dashboard,
    documents,
    embeddings,
    guards,
    journal,
    kit,
    laya,
    library,
    local_models,
    memory,
    models,
    ollama,
    ollama_models,
    overview,
    packages,
    proposals,
    rerank,
    rules,
    status,
    systemone,
    traces,
    trial,
)
from tandem.api.services import Services
from tandem.api.web.access import Access
from tandem.api.web.errors import error_response, invalid


def build_app(services: Services) -> FastAPI:
    app = FastAPI(
        title="Tandem",
        version=version("tandem-conductor"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.services = services
    modules = [chat, models, embeddings, rerank, ollama, ollama_models, status, library, kit, memory]
    modules += [documents, packages, proposals, journal, actors, local_models, overview, trial, dashboard]
    modules += [guards, rules, traces]
    if services.settings.decider_models:
        modules += [laya, systemone]
    for module in modules:
        app.include_router(module.router)
    app.include_router(dashboard.front_door)
    app.add_middleware(Access, services=services)

    @app.exception_handler(RequestValidationError)
    async def refuse_input(request: Request, error: RequestValidationError) -> Response:
        path = request.scope["path"]
        return error_response(invalid(path, error.errors()), path)

    @app.exception_handler(HTTPException)
    async def refuse_route(request: Request, error: HTTPException) -> Response:
        path = request.scope["path"]
        refusal = NotFoundError(f"There is no route {request.method} {path[:200]!r}; see /openapi.json.")
        refusal.status = error.status_code
        response = error_response(refusal, path)
        response.headers.update(error.headers or {})
        return response

    return app

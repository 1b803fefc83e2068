"""The dashboard's files, and signing in and out."""

from pathlib import Path

from fastapi import Request
from pydantic import BaseModel, Field
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response

from tandem.actors.errors import NotFoundError, UnauthorizedError
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.web.identity import same_secret
from tandem.api.web.sign_in import COOKIE, COOKIE_MAX_AGE_S

router = new_router("/dashboard")

front_door = new_router()

_FILES = {path.name: path for path in (Path(__file__).parent.parent / "dashboard").rglob("*.*")}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    # The JSON editor brings its styles and icons in its script.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Token(BaseModel):
    token: str = Field(max_length=1000)


def _signed_in(response: Response, request: Request, server: Services) -> Response:
    response.set_cookie(
        COOKIE,
        server.sign_in.new_cookie(),
        max_age=COOKIE_MAX_AGE_S,
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="strict",
    )
    return response


@front_door.get("/", include_in_schema=False)
async def to_the_dashboard() -> Response:
    return RedirectResponse("/dashboard")


@front_door.head("/", include_in_schema=False)
async def answer_a_heartbeat() -> Response:
    """Ollama's command asks this before anything else."""
    return Response()


@router.get("")
@router.get("/", include_in_schema=False)
async def page() -> Response:
    return await static_file("index.html")


@router.get("/static/{name}")
async def static_file(name: str) -> Response:
    if name not in _FILES or _FILES[name].suffix not in _TYPES:
        raise NotFoundError("The dashboard has no such file.")
    return FileResponse(_FILES[name], headers=_HEADERS, media_type=_TYPES[_FILES[name].suffix])


@router.get("/sign-in")
async def sign_in_by_link(request: Request, server: Server, code: str = "") -> Response:
    """A link that has been used leads to the page all the same, which then asks for the token."""
    response = RedirectResponse("/dashboard", status_code=303, headers=_HEADERS)
    if server.sign_in.redeem(code):
        return _signed_in(response, request, server)
    return response


@router.post("/session")
async def sign_in_by_token(body: Token, request: Request, server: Server) -> Response:
    if not same_secret(body.token.strip(), server.sign_in.admin_token):
        raise UnauthorizedError(
            "That is not the admin token. It is in the file admin-token, in the server's home folder."
        )
    return _signed_in(JSONResponse({"signed_in": True}), request, server)


@router.delete("/session")
async def sign_out(request: Request, server: Server) -> Response:
    server.sign_in.end(request.cookies.get(COOKIE, ""))
    response = JSONResponse({"signed_in": False})
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")
    return response

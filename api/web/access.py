"""Who may call what. Pure ASGI, since Starlette's middleware class hides a client's disconnect."""

import contextlib
import logging
import re
import socket
from typing import Protocol
from urllib.parse import urlsplit

import psutil
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, cookie_parser
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tandem.actors.errors import BadRequestError, FailedError, ForbiddenError, TandemError, UnauthorizedError
from tandem.actors.messages.store import CheckGrant
from tandem.actors.settings import Settings, is_loopback
from tandem.api.conductor.grants import GRANTED_ROUTES, grant_digest
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers
from tandem.api.web.errors import error_response
from tandem.api.web.identity import key_name, same_secret
from tandem.api.web.sign_in import COOKIE, SignIn
from tandem.api.wire.formats import FORMATS, format_of

log = logging.getLogger(__name__)

_CORS_ROUTES = ("/v1/library", "/v1/laya")
_NAMED_ORIGINS_ROUTES = (
    *(wire_format.path for wire_format in FORMATS),
    *("/v1/models", "/v1/embeddings", "/rerank", "/v1/rerank", "/v2/rerank"),
    *(f"/api/{route}" for route in ("embed", "embeddings", "ps", "show", "tags", "version")),
)
_DECIDER_ADMIN_ROUTES = ("/v1/systemone", "/v1/predict")
_HOST = re.compile(r"([A-Za-z0-9_.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?")
_GRANT = re.compile(r"/s/([^/]*)(/.*)?", re.DOTALL)
_PREFLIGHT_HEADERS = {
    "access-control-allow-methods": "GET, POST",
    "access-control-max-age": "600",
}


class AccessServices(Protocol):
    settings: Settings
    sign_in: SignIn
    peers: Peers
    metrics: Metrics


def _under(path: str, prefixes: tuple[str, ...]) -> bool:
    return any(path == prefix or path.startswith(prefix + "/") for prefix in prefixes)


def _own_names() -> set[str]:
    """Asked of the system alone: a name server is never consulted."""
    name = socket.gethostname().lower()
    short_name = name.partition(".")[0]
    names = {name, short_name, f"{short_name}.local", "0.0.0.0"}
    for addresses in psutil.net_if_addrs().values():
        names.update(entry.address.partition("%")[0] for entry in addresses)
    return names


def _bare_host(host: str) -> str:
    """Without a port or brackets."""
    if found := _HOST.fullmatch(host):
        host = found[1]
    return host.lower().strip("[]")


def _foreign_origin(headers: Headers) -> str | None:
    origin = headers.get("origin")
    if origin is None or origin.lower().partition("://")[2] == headers["host"].lower():
        return None
    return origin


class Access:
    def __init__(self, app: ASGIApp, services: AccessServices) -> None:
        settings = services.settings
        self._app = app
        self._services = services
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        self._hosts = _own_names() | set(map(_bare_host, settings.allow_host))
        self._origins = {origin.lower().rstrip("/") for origin in settings.allow_origin}
        self._admin_routes: tuple[str, ...] = ("/v1/conductor",)
        if settings.decider_models:
            self._admin_routes += _DECIDER_ADMIN_ROUTES

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        added_headers = {"x-content-type-options": "nosniff"}
        status = 0

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(added_headers)
            await send(message)

        try:
            app = await self._admit(scope, Headers(scope=scope), added_headers)
            await app(scope, receive, respond)
        except ClientDisconnect:
            if not status:
                await Response(status_code=499)(scope, receive, respond)  # only the metrics see it
        except Exception as error:
            if not isinstance(error, TandemError):
                log.error("%s %s failed", scope["method"], scope["path"], exc_info=error)
                error = FailedError("The server failed on this request; its log has the cause.")
            if not status:
                await error_response(error, scope["path"])(scope, receive, respond)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._services.metrics.responses.labels(route, status).inc()

    async def _admit(self, scope: Scope, headers: Headers, added_headers: dict[str, str]) -> ASGIApp:
        self._check_host(headers.get("host", ""))
        if grant := _GRANT.fullmatch(scope["path"]):
            scope["path"] = grant[2] or "/"
        path = scope["path"]

        if (origin := _foreign_origin(headers)) is not None:
            self._check_origin(origin, path)
            added_headers["access-control-allow-origin"] = origin
            added_headers["access-control-expose-headers"] = "Retry-After"
            added_headers["vary"] = "Origin"
            if scope["method"] == "OPTIONS":
                # Clients' libraries add headers of their own.
                asked = headers.get("access-control-request-headers", "Authorization, Content-Type")
                return Response(None, 204, _PREFLIGHT_HEADERS | {"access-control-allow-headers": asked})

        credential = format_of(path).credential(headers)
        if grant:
            await self._check_grant(grant[1], path)
            scope["grant"] = grant[1]
        elif _under(path, self._admin_routes):
            self._check_admin(credential, headers)
            added_headers["cache-control"] = "no-store"
        elif path != "/" and not _under(path, ("/dashboard",)):  # the page holds nothing, and asks for the token
            self._check_key(credential, headers)
        return self._app

    def _check_host(self, header: str) -> None:
        """A name that is not ours means a page whose own name has been pointed at this machine."""
        if not _HOST.fullmatch(header):
            raise BadRequestError("The Host header must be a name or an address, with an optional port.")
        host = _bare_host(header).removesuffix(".")
        if not (self._key or is_loopback(host) or host in self._hosts):
            message = f"The host {host} is not this server's; allow it with --allow-host {host}."
            raise ForbiddenError(message)

    def _check_origin(self, origin: str, path: str) -> None:
        """A page on loopback, or any page under `*`, may be anybody's, so it cannot chat."""
        if _under(path, _CORS_ROUTES) and self._allows(origin):
            return
        if not _under(path, _CORS_ROUTES + _NAMED_ORIGINS_ROUTES):
            raise ForbiddenError("No page from another origin may call this route.")
        if origin.lower() not in self._origins - {"*"}:
            raise ForbiddenError(f"Pages from {origin[:200]} are not allowed; give --allow-origin {origin[:200]}.")

    def _allows(self, origin: str) -> bool:
        with contextlib.suppress(ValueError):
            url = urlsplit(origin)
            if url.scheme in ("http", "https") and is_loopback(url.hostname or ""):
                return True
        return origin.lower() in self._origins or "*" in self._origins

    async def _check_grant(self, token: str, path: str) -> None:
        if not _under(path, GRANTED_ROUTES):
            raise ForbiddenError(f"An address from a note opens only {', '.join(GRANTED_ROUTES)}.")
        if not self._key:
            return
        if not await self._services.peers.ask("store", CheckGrant(grant_digest(self._key, token))):
            message = "This address has expired. It works again with the next turn of its chat."
            raise UnauthorizedError(message)

    def _check_key(self, credential: str, headers: Headers) -> None:
        if not self._key or key_name(credential, self._services.settings) is not None:
            return
        if not self._is_admin(credential, headers):
            message = "Send the server's TANDEM_API_KEY, or your key of TANDEM_API_KEYS, as a bearer token."
            raise UnauthorizedError(message, code="invalid_api_key")

    def _check_admin(self, credential: str, headers: Headers) -> None:
        if not self._is_admin(credential, headers):
            message = "This route needs the admin token as a bearer token: see admin-token in the home folder."
            raise UnauthorizedError(message)

    def _is_admin(self, credential: str, headers: Headers) -> bool:
        sign_in = self._services.sign_in
        if same_secret(credential, sign_in.admin_token):
            return True
        # SameSite does not tell one port of localhost from another; this header does.
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return False
        cookies = cookie_parser(headers.get("cookie", ""))
        return sign_in.accepts(cookies.get(COOKIE, ""))

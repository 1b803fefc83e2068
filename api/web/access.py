"""Who may call what. Pure ASGI, since Starlette's middleware class hides a client's disconnect."""

import contextlib
import hmac
import logging
import re
import socket
from urllib.parse import urlsplit

import psutil
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, cookie_parser
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tandem.actors.errors import BadRequestError, FailedError, ForbiddenError, TandemError, UnauthorizedError
from tandem.actors.messages.store import CheckGrant
from tandem.actors.settings import is_loopback
from tandem.api.conductor.grants import GRANTED_ROUTES, grant_digest
from tandem.api.services import Services
from tandem.api.web.errors import error_response
from tandem.api.web.sign_in import COOKIE

log = logging.getLogger(__name__)

_CORS_ROUTES = ("/v1/library", "/v1/laya")
_DECIDER_ADMIN_ROUTES = ("/v1/systemone", "/v1/predict")
_HOST = re.compile(r"([A-Za-z0-9_.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?")
_GRANT = re.compile(r"/s/([^/]*)(/.*)?", re.DOTALL)


def _under(path: str, prefixes: tuple[str, ...]) -> bool:
    return any(path == prefix or path.startswith(prefix + "/") for prefix in prefixes)


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _own_names() -> set[str]:
    """Asked of the system alone: a name server is never consulted."""
    name = socket.gethostname().lower()
    addresses = {a.address.partition("%")[0] for found in psutil.net_if_addrs().values() for a in found}
    return {name, name.partition(".")[0], name.partition(".")[0] + ".local", "0.0.0.0", *addresses}


class Access:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app, self._services, settings = app, services, services.settings
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        allowed = {found[1] if (found := _HOST.fullmatch(host)) else host for host in settings.allow_host}
        self._hosts = _own_names() | {host.lower().strip("[]") for host in allowed}
        self._origins = {origin.lower().rstrip("/") for origin in settings.allow_origin}
        self._admin_routes = ("/v1/conductor", *(_DECIDER_ADMIN_ROUTES if settings.decider_models else ()))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        added, status = {"x-content-type-options": "nosniff"}, 0

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            app = await self._admit(scope, Headers(scope=scope), added)
            await app(scope, receive, respond)
        except ClientDisconnect:
            if not status:
                await Response(status_code=499)(scope, receive, respond)  # only the metrics see it
        except Exception as error:
            if not isinstance(error, TandemError):
                log.error("%s %s failed", scope["method"], scope["path"], exc_info=error)
                error = FailedError("The server failed on this request; its log has the cause.")
            if not status:
                await error_response(error)(scope, receive, respond)
        finally:
            self._services.metrics.responses.labels(getattr(scope.get("route"), "path", "other"), status).inc()

    async def _admit(self, scope: Scope, headers: Headers, added: dict[str, str]) -> ASGIApp:
        self._check_host(headers.get("host", ""))
        if grant := _GRANT.fullmatch(scope["path"]):
            scope["path"] = grant[2] or "/"
        path = scope["path"]
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != headers["host"].lower():
            if not (_under(path, _CORS_ROUTES) and self._allows(origin)):
                raise ForbiddenError(
                    "Pages from other origins may call only /v1/library and /v1/laya; see --allow-origin."
                )
            added |= {
                "access-control-allow-origin": origin,
                "access-control-expose-headers": "Retry-After",
                "vary": "Origin",
            }
            if scope["method"] == "OPTIONS":
                allowed = {"access-control-allow-methods": "GET, POST", "access-control-max-age": "600"}
                return Response(None, 204, allowed | {"access-control-allow-headers": "Authorization, Content-Type"})
        if grant:
            await self._check_grant(grant[1], path)
        elif _under(path, self._admin_routes):
            if not self._is_admin(headers):
                raise UnauthorizedError(
                    "This route needs the admin token as a bearer token: see admin-token in the home folder."
                )
            added["cache-control"] = "no-store"
        elif not _under(path, ("/dashboard",)):  # the page holds nothing, and asks for the token itself
            self._check_key(headers)
        return self._app

    def _check_key(self, headers: Headers) -> None:
        if self._key and not same_secret(bearer(headers), self._key) and not self._is_admin(headers):
            raise UnauthorizedError("Send the server's TANDEM_API_KEY as a bearer token.", code="invalid_api_key")

    def _check_host(self, header: str) -> None:
        """A name that is not ours means a page whose own name has been pointed at this machine."""
        found = _HOST.fullmatch(header)
        if not found:
            raise BadRequestError("The Host header must be a name or an address, with an optional port.")
        host = found[1].lower().strip("[]").removesuffix(".")
        if not (self._key or is_loopback(host) or host in self._hosts):
            raise ForbiddenError(f"The host {host} is not this server's; allow it with --allow-host {host}.")

    def _allows(self, origin: str) -> bool:
        with contextlib.suppress(ValueError):
            if (url := urlsplit(origin)).scheme in ("http", "https") and is_loopback(url.hostname or ""):
                return True
        return origin.lower() in self._origins or "*" in self._origins

    async def _check_grant(self, token: str, path: str) -> None:
        if not _under(path, GRANTED_ROUTES):
            raise ForbiddenError(f"An address from a note opens only {', '.join(GRANTED_ROUTES)}.")
        if self._key and not await self._services.peers.ask("store", CheckGrant(grant_digest(self._key, token))):
            raise UnauthorizedError("This address has expired. It works again with the next turn of its chat.")

    def _is_admin(self, headers: Headers) -> bool:
        sign_in = self._services.sign_in
        if same_secret(bearer(headers), sign_in.admin_token):
            return True
        # SameSite does not tell one port of localhost from another; this header does.
        from_own_page = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return from_own_page and sign_in.accepts(cookie_parser(headers.get("cookie", "")).get(COOKIE, ""))

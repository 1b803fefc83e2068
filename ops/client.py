"""The running server, as the client commands reach it."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import httpx

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError, first_line
from tandem.actors.settings import Settings, is_loopback
from tandem.ops.driver.home import read_admin_token

DEFAULT_URL = "http://127.0.0.1:8000"


class ServerError(TandemError):
    pass


class NoServerError(ServerError):
    pass


def _own_url(settings: Settings) -> str:
    host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
    return str(httpx.URL(scheme="http", host=host, port=settings.port or 8000))


def _refusal(response: httpx.Response, url: str) -> ServerError:
    try:
        said = response.json()["error"]
        if isinstance(said, str):  # from a route of Ollama's
            said = {"message": said, "type": TandemError.type}
        refusal = ServerError(said["message"])
        refusal.type = said["type"]
    except (ValueError, LookupError, TypeError):
        problem = f"{url} answered {response.status_code}; check that it is the right address."
        refusal = ServerError(problem)
    refusal.status = response.status_code
    return refusal


def _chunks(response: httpx.Response) -> Iterator[Json]:
    try:
        for line in response.iter_lines():
            if not line.startswith("data: {"):
                continue
            chunk = json.loads(line.removeprefix("data: "))
            if "error" in chunk:
                raise ServerError(str(chunk["error"]["message"]))
            yield chunk
    except httpx.HTTPError as error:
        raise ServerError(f"The answer broke off: {first_line(error)}.") from None
    finally:
        response.close()


class Client:
    def __init__(self, url: str | None = None, home: Path | None = None, *, ours: bool = True) -> None:
        """A server that is not `ours`, such as a benchmark's peer, is sent no credential."""
        settings = Settings(home=home) if home else Settings()
        url = url or os.environ.get("TANDEM_URL") or _own_url(settings)
        self.url = url.rstrip("/").removesuffix("/v1")
        try:
            local = is_loopback(httpx.URL(self.url).host)
        except httpx.InvalidURL as error:
            problem = f"{self.url} is not an address ({error}); write it as {DEFAULT_URL}."
            raise ServerError(problem) from None
        self._key: str | None = None
        self._admin_token: str | None = None
        if ours and settings.api_key:
            self._key = settings.api_key.get_secret_value()
        if ours and (local or settings.admin_token):
            self._admin_token = read_admin_token(settings)
        timeout = httpx.Timeout(1800, connect=5)
        self._http = httpx.Client(base_url=self.url, timeout=timeout, trust_env=not local)

    def call(self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Any:
        response = self._send(method, path, body, headers)
        response.read()
        try:
            return response.json()
        except ValueError:
            problem = f"{self.url} does not answer as Tandem does; check TANDEM_URL."
            raise ServerError(problem) from None

    def fetch(self, path: str, body: Json | None = None) -> bytes:
        return self._send("GET" if body is None else "POST", path, body, None).read()

    def stream(self, body: Json, headers: Mapping[str, str] | None = None) -> tuple[httpx.Headers, Iterator[Json]]:
        """A chat's reply headers and its chunks. Closing the chunks cancels it."""
        streamed = body | {"stream": True, "stream_options": {"include_usage": True}}
        response = self._send("POST", "/v1/chat/completions", streamed, headers)
        return response.headers, _chunks(response)

    def _authorization(self, path: str) -> dict[str, str]:
        token = self._key
        if path.startswith(("/v1/conductor", "/v1/systemone")):
            token = self._admin_token
        if not token:
            return {}
        return {"Authorization": f"Bearer {token}"}

    def _send(self, method: str, path: str, body: Any, headers: Mapping[str, str] | None) -> httpx.Response:
        sent = self._authorization(path)
        sent.update(headers or {})
        try:
            request = self._http.build_request(method, path, json=body, headers=sent)
            response = self._http.send(request, stream=True)
        except httpx.HTTPError as error:
            raise NoServerError(
                f"No server answers at {self.url} ({first_line(error)}); start one, or set TANDEM_URL."
            ) from None
        if response.is_success:
            return response
        response.read()
        raise _refusal(response, self.url)

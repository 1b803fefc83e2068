"""The running server, as the client commands reach it."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import httpx

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError, first_line
from tandem.actors.settings import Settings, is_loopback
from tandem.ops.home import read_admin_token

DEFAULT_URL = "http://127.0.0.1:8000"


class ServerError(TandemError):
    pass


class Client:
    def __init__(self, url: str | None = None, home: Path | None = None, *, ours: bool = True) -> None:
        """A server that is not `ours`, such as a benchmark's peer, is sent no credential."""
        self.url = (url or os.environ.get("TANDEM_URL") or DEFAULT_URL).rstrip("/").removesuffix("/v1")
        settings = Settings(home=home) if home else Settings()
        try:
            local = is_loopback(httpx.URL(self.url).host)
        except httpx.InvalidURL as error:
            raise ServerError(f"{self.url} is not an address ({error}); write it as {DEFAULT_URL}.") from None
        self._key = settings.api_key.get_secret_value() if settings.api_key and ours else None
        self._admin_token = read_admin_token(settings) if ours and (local or settings.admin_token) else None
        self._http = httpx.Client(base_url=self.url, timeout=httpx.Timeout(1800, connect=5), trust_env=not local)

    def call(self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Any:
        response = self._send(method, path, body, headers)
        response.read()
        try:
            return response.json()
        except ValueError:
            raise ServerError(f"{self.url} does not answer as Tandem does; check TANDEM_URL.") from None

    def stream(self, body: Json, headers: Mapping[str, str] | None = None) -> tuple[httpx.Headers, Iterator[Json]]:
        """A chat's reply headers and its chunks. Closing the chunks cancels it."""
        streamed = body | {"stream": True, "stream_options": {"include_usage": True}}
        response = self._send("POST", "/v1/chat/completions", streamed, headers)

        def chunks() -> Iterator[Json]:
            try:
                for line in response.iter_lines():
                    if line.startswith("data: {"):
                        chunk = json.loads(line[6:])
                        if "error" in chunk:
                            raise ServerError(str(chunk["error"]["message"]))
                        yield chunk
            except httpx.HTTPError as error:
                raise ServerError(f"The answer broke off: {first_line(error)}.") from None
            finally:
                response.close()

        return response.headers, chunks()

    def _send(self, method: str, path: str, body: Any, headers: Mapping[str, str] | None) -> httpx.Response:
        token = self._admin_token if path.startswith(("/v1/conductor", "/v1/systemone")) else self._key
        sent = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        try:
            response = self._http.send(self._http.build_request(method, path, json=body, headers=sent), stream=True)
        except httpx.HTTPError as error:
            raise ServerError(
                f"No server answers at {self.url} ({first_line(error)}); start one, or set TANDEM_URL."
            ) from None
        if response.is_success:
            return response
        response.read()
        try:
            said = response.json()["error"]
            refusal = ServerError(said["message"])
            refusal.type = said["type"]
        except (ValueError, LookupError, TypeError):
            refusal = ServerError(f"{self.url} answered {response.status_code}; check that it is the right address.")
        refusal.status = response.status_code
        raise refusal

"""Calls to Tandem."""

from __future__ import annotations

import http.client
import json
import os
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from tandem.kit.exits import CallFailedError, CannotRunError, short

_MAX_TEXT_CHARS = 100_000


class Tandem:
    def __init__(self, url: str | None) -> None:
        url = url or os.environ.get("TANDEM_URL") or "http://127.0.0.1:8000"
        self._url = url.rstrip("/").removesuffix("/v1")
        if not self._url.startswith(("http://", "https://")):
            raise CannotRunError(f"--url must begin with http:// or https://, and is {short(self._url)}")
        proxies = urllib.request.ProxyHandler()
        if urllib.parse.urlsplit(self._url).hostname in ("127.0.0.1", "localhost", "::1"):
            proxies = urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(proxies)

    def ask(self, question: str, text: str, deadline_ms: int = 15_000, **fields: Any) -> dict[str, Any]:
        if len(text) > _MAX_TEXT_CHARS:
            text = text[: _MAX_TEXT_CHARS // 4] + text[-_MAX_TEXT_CHARS * 3 // 4 :]
        body = {"question": question, "text": text, "deadline_ms": deadline_ms, **fields}
        answer = self.post("/v1/laya/ask", body, deadline_ms / 1000 + 2)
        if "label" not in answer:
            raise CallFailedError(f"{self._url} does not answer as Tandem does")
        return answer

    def post(self, path: str, body: dict[str, Any], timeout_s: float) -> dict[str, Any]:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("TANDEM_API_KEY"):
            headers["Authorization"] = f"Bearer {key}"
        request = urllib.request.Request(self._url + path, json.dumps(body).encode(), headers)
        try:
            with self._opener.open(request, timeout=timeout_s) as response:
                return dict(json.load(response))
        except urllib.error.HTTPError as error:
            raise _refusal(error) from None
        except (OSError, ValueError, TypeError, http.client.HTTPException) as error:
            cause = str(getattr(error, "reason", error))
            kind = "busy" if "timed out" in cause else ""
            raise CallFailedError(short(cause), kind) from None


def _refusal(error: urllib.error.HTTPError) -> Exception:
    try:
        said = json.load(error)["error"]
        message = short(said["message"])
        kind = said["type"]
    except (OSError, ValueError, LookupError, TypeError):
        message = f"HTTP {error.code}"
        kind = ""
    if error.code == 422:
        return CannotRunError(f"Tandem refused the question: {message}")
    if error.code == 404:
        return CallFailedError("the server has no decider", kind)
    return CallFailedError(message.rstrip("."), kind)

"""A client that asks the model nothing more once the time is up."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import httpx

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.subjects import ChatClient


class OutOfTimeError(TandemError):
    pass


class BudgetedClient(ChatClient):
    def __init__(self, url: str | None, home: Path | None, budget_s: float) -> None:
        super().__init__(url, home)
        self._deadline = time.monotonic() + budget_s

    def call(self, method: str, path: str, body: Any = None, headers: Mapping[str, str] | None = None) -> Any:
        if path == "/v1/chat/completions":
            self._require_time()
        return super().call(method, path, body, headers)

    def post_chat(self, body: Json, headers: Mapping[str, str]) -> httpx.Response:
        self._require_time()
        return super().post_chat(body, headers)

    def _require_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTimeError("The time is up. The same command goes on from here.")

"""The servers that are compared, and one completion from one of them."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import httpx

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError, first_line
from tandem.ops.client import Client, ServerError
from tandem.ops.measure.figures import Options

RAW = {"X-Tandem": "raw"}
SETTINGS = {"temperature": 0, "max_tokens": 300, "chat_template_kwargs": {"enable_thinking": False}}
_OWN_HEADERS: dict[str, Mapping[str, str]] = {"served": {}, "raw": RAW}
_PATH = "/v1/chat/completions"


class ChatClient(Client):
    def post_chat(self, body: Json, headers: Mapping[str, str]) -> httpx.Response:
        """Any reply is returned, whatever its status. Only the lack of one raises."""
        try:
            return self._http.post(_PATH, json=body, headers={**self._authorization(_PATH), **headers})
        except httpx.TransportError as error:
            raise ServerError(f"No server answers at {self.url} ({first_line(error)}), so the run stops.") from None


@dataclass(slots=True)
class Completion:
    seconds: float
    guards: list[str]
    message: Json = field(default_factory=dict)
    usage: Json | None = None
    finish_reason: str | None = None
    error: str | None = None


def _assistant_message(given: Json) -> Json:
    message: Json = {"role": "assistant", "content": given.get("content") or ""}
    for call in given.get("tool_calls") or []:
        function = {"name": call["function"]["name"], "arguments": call["function"]["arguments"]}
        message.setdefault("tool_calls", []).append({"id": call.get("id"), "type": "function", "function": function})
    return message


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    client: ChatClient
    model: str
    headers: Mapping[str, str]

    def with_header(self, name: str, value: str, label: str) -> "Subject":
        return replace(self, name=f"{self.name}-{label}", headers={**self.headers, name: value})

    def complete(self, messages: list[Json], tools: list[Json], **settings: object) -> Completion:
        body = {"model": self.model, "messages": messages, "tools": tools, **SETTINGS, **settings}
        started_at = time.perf_counter()
        response = self.client.post_chat(body, self.headers)
        guards = [name.strip() for name in response.headers.get("X-Tandem-Guards", "").split(",") if name.strip()]
        completion = Completion(time.perf_counter() - started_at, guards)
        try:
            reply = response.raise_for_status().json()
            completion.message = _assistant_message(reply["choices"][0]["message"])
            completion.finish_reason = reply["choices"][0].get("finish_reason")
            completion.usage = reply.get("usage")
        except (httpx.HTTPStatusError, ValueError, LookupError, TypeError, AttributeError):
            completion.error = f"HTTP {response.status_code}: {response.text[:500]}"
        return completion


def peer_model(client: Client, options: Options) -> str:
    if options.model:
        return options.model
    try:
        return str(client.call("GET", "/v1/models")["data"][0]["id"])
    except (TandemError, LookupError):
        return "default"


def chosen_subjects(options: Options) -> list[Subject]:
    subjects = []
    for name in dict.fromkeys(options.subjects):
        if name not in _OWN_HEADERS:
            raise TandemError(f"There is no subject {name!r}; there are served and raw, and --peer adds others.")
        subjects.append(Subject(name, ChatClient(options.url, options.home), "tandem", _OWN_HEADERS[name]))
    for name, url in options.peers.items():
        if name in _OWN_HEADERS:
            raise TandemError(f"A peer cannot be called {name!r}; give it another name.")
        client = ChatClient(url, ours=False)
        subjects.append(Subject(name, client, peer_model(client, options), {}))
    if not subjects:
        raise TandemError("There is nothing to measure; give --subjects or --peer.")
    return subjects

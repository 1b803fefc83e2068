"""What a backend says of itself: whether it answers, which program it is, its models, and their contexts."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json
from tandem.actors.errors import BackendError
from tandem.api.reasoners.connection import Connection

Program = Literal["llama.cpp", "Ollama", "vLLM", "LM Studio", ""]

OLLAMA_CONTEXT_TOKENS = 4096  # the least that it loads a model with; a large card gets more
MAX_MODELS = 1_000

_CONTEXT_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")
_OWNERS: dict[str, Program] = {"llamacpp": "llama.cpp", "vllm": "vLLM"}


@dataclass(frozen=True, slots=True)
class Listing:
    problem: str = ""  # why it does not answer
    contexts: dict[str, int | None] = field(default_factory=dict)  # by each model's name, where it is stated
    entries: dict[str, Json] = field(default_factory=dict)  # likewise
    program: Program = ""
    refuses_key: bool = False

    def listed_name(self, model: str) -> str | None:
        return next((name for name in (model, f"{model}:latest") if name in self.contexts), None)

    def _answering_name(self, model: str) -> str:
        """A server with one model answers to any name."""
        return next(iter(self.contexts)) if len(self.contexts) == 1 else self.listed_name(model) or ""

    def context_of(self, model: str) -> int | None:
        return self.contexts.get(self._answering_name(model))

    def entry_of(self, model: str) -> Json:
        return self.entries.get(self._answering_name(model), {})


def _entries(document: Json, key: str) -> list[Json] | None:
    if not isinstance(document.get(key), list):
        return None
    return [entry for entry in document[key][:MAX_MODELS] if isinstance(entry, dict)]


def _context(entry: Any) -> int | None:
    stated = (as_schema(entry).get(key) for key in _CONTEXT_KEYS)
    return next((tokens for tokens in stated if isinstance(tokens, int) and tokens > 0), None)


async def read_listing(connection: Connection) -> Listing:
    """A server without a list of models may still answer chats."""
    try:
        status, document = await connection.ask(f"{connection.base_url}/models")
    except BackendError as error:
        return Listing(error.message)
    if status in (502, 503, 504):
        return Listing(f"it answers {status}")
    entries = {str(entry["id"]): entry for entry in _entries(document, "data") or [] if "id" in entry}
    contexts = {name: _context(entry) or _context(entry.get("meta")) for name, entry in entries.items()}
    owner = next((str(entry.get("owned_by")) for entry in entries.values()), "")
    listing = Listing("", contexts, entries, _OWNERS.get(owner, ""), refuses_key=status in (401, 403))
    if not all(contexts.values()):
        with contextlib.suppress(BackendError):
            return await _with_own_routes(connection, listing)
    return listing


async def _with_own_routes(connection: Connection, listing: Listing) -> Listing:
    """These programs state the context that they really run with only there."""
    _, props = await connection.ask(f"{connection.root_url}/props")
    if tokens := _context(props.get("default_generation_settings")):
        return replace(listing, contexts=dict.fromkeys(listing.contexts, tokens))
    _, running = await connection.ask(f"{connection.root_url}/api/ps")
    if (loaded := _entries(running, "models")) is not None:
        return _with_contexts(listing, "Ollama", {entry.get("name"): _context(entry) for entry in loaded})
    _, known = await connection.ask(f"{connection.root_url}/api/v1/models")
    if (models := _entries(known, "models")) and "loaded_instances" in models[0]:
        instances = [one for model in models for one in _entries(model, "loaded_instances") or []]
        return _with_contexts(listing, "LM Studio", {one.get("id"): _context(one.get("config")) for one in instances})
    return listing


def _with_contexts(listing: Listing, program: Program, stated: dict[Any, int | None]) -> Listing:
    contexts = {name: tokens or stated.get(name) for name, tokens in listing.contexts.items()}
    return replace(listing, contexts=contexts, program=program)

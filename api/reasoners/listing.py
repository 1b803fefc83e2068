"""What a backend says of itself: whether it answers, its models, and their contexts."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

import aiohttp

from tandem.actors.errors import first_line
from tandem.api.wire.json_text import read_json

OLLAMA_CONTEXT_TOKENS = 4096  # what it loads a model with, unless it is told otherwise
MAX_MODELS = 1_000

_TIMEOUT = aiohttp.ClientTimeout(total=3)
_MAX_BYTES = 8 * 2**20
_CONTEXT_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")


@dataclass(frozen=True, slots=True)
class Listing:
    problem: str = ""  # why it does not answer
    contexts: dict[str, int | None] = field(default_factory=dict)  # by each model's name, where it is stated
    is_ollama: bool = False
    refuses_key: bool = False
    parameters: int = 0  # of its model, where it has one and says so, as llama.cpp does

    def context_of(self, model: str) -> int | None:
        if len(self.contexts) == 1:  # such a server answers to any name
            return next(iter(self.contexts.values()))
        return self.contexts.get(model) or self.contexts.get(f"{model}:latest")


def _entries(document: Any, key: str) -> list[dict[str, Any]] | None:
    if not isinstance(document, dict) or not isinstance(document.get(key), list):
        return None
    return [entry for entry in document[key][:MAX_MODELS] if isinstance(entry, dict)]


def _context(entry: Any) -> int | None:
    if not isinstance(entry, dict):
        return None
    stated = (entry.get(key) for key in _CONTEXT_KEYS)
    return next((tokens for tokens in stated if isinstance(tokens, int) and tokens > 0), None)


def _parameters(entries: list[dict[str, Any]]) -> int:
    match entries:
        case [{"meta": {"n_params": int(count)}}]:
            return count
    return 0


async def _get(session: aiohttp.ClientSession, url: str, headers: dict[str, str]) -> tuple[int, Any]:
    async with session.get(url, headers=headers, timeout=_TIMEOUT, allow_redirects=False) as response:
        content = bytearray()
        async for piece in response.content.iter_any():
            content += piece
            if len(content) > _MAX_BYTES:
                break
        with contextlib.suppress(ValueError):
            return response.status, read_json(bytes(content))
        return response.status, None


async def read_listing(session: aiohttp.ClientSession, base_url: str, headers: dict[str, str]) -> Listing:
    """A server without a list of models may still answer chats."""
    try:
        status, document = await _get(session, f"{base_url}/models", headers)
    except (aiohttp.ClientError, TimeoutError) as error:
        return Listing(first_line(error))
    if status in (502, 503, 504):
        return Listing(f"it answers {status}")
    entries = _entries(document, "data") or []
    contexts = {str(entry["id"]): _context(entry) or _context(entry.get("meta")) for entry in entries if "id" in entry}
    listing = Listing(contexts=contexts, refuses_key=status in (401, 403), parameters=_parameters(entries))
    if not all(contexts.values()):
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            return await _with_own_routes(session, base_url.removesuffix("/v1"), headers, listing)
    return listing


async def _with_own_routes(
    session: aiohttp.ClientSession, root: str, headers: dict[str, str], listing: Listing
) -> Listing:
    """llama.cpp and Ollama state the context that they really run with only there."""
    _, props = await _get(session, f"{root}/props", headers)
    if isinstance(props, dict) and (tokens := _context(props.get("default_generation_settings"))):
        return replace(listing, contexts=dict.fromkeys(listing.contexts, tokens))
    _, running = await _get(session, f"{root}/api/ps", headers)
    loaded = _entries(running, "models")
    stated = {entry.get("name"): _context(entry) for entry in loaded or []}
    known = {name: tokens or stated.get(name) for name, tokens in listing.contexts.items()}
    return replace(listing, contexts=known, is_ollama=loaded is not None)

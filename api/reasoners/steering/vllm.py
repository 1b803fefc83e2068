"""vLLM, by its route `/v1/completions`."""

import asyncio
import contextlib
import json
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.chat.templates.traits import Renderer
from tandem.actors.errors import BackendError
from tandem.api.reasoners.steering.engine import (
    CANDIDATES,
    PLAIN_CHAT,
    Description,
    NotSteerableError,
    Piece,
    RawEngine,
    Run,
    sampling_fields,
)
from tandem.api.reasoners.steering.vllm_limit import with_fitting_limit

_REMEDY = "start it with --enable-tokenizer-info-endpoint"


def _file_of(root: str, name: str) -> str:
    """From the model's folder, or from this machine's copy of the hub's. Nothing is downloaded."""
    with contextlib.suppress(OSError, ValueError):
        path = Path(root) / name if Path(root).is_dir() else try_to_load_from_cache(root, name)
        if isinstance(path, str | Path):
            return Path(path).read_text(encoding="utf-8")
    return ""


def _config_of(root: str) -> Json:
    config: Json = {}
    with contextlib.suppress(ValueError):
        config = as_schema(json.loads(_file_of(root, "tokenizer_config.json")))
    return config | {"chat_template": _file_of(root, "chat_template.jinja") or config.get("chat_template")}


def _text_of(token: object) -> str:
    return str(token.get("content") if isinstance(token, dict) else token or "")


class Vllm(RawEngine):
    own_fields = frozenset({"cache_salt", "priority"})

    async def describe(self) -> Description:
        _, config = await self._connection.ask(f"{self._connection.root_url}/tokenizer_info")
        if not config.get("chat_template"):
            config = await asyncio.to_thread(_config_of, str(self._entry.get("root") or self._model))
        if not isinstance(template := config.get("chat_template"), str):
            raise NotSteerableError(f"its chat template is not on this machine; {_REMEDY}")
        source = TemplateSource(template, {key: _text_of(config.get(key)) for key in ("bos_token", "eos_token")})
        ours = await self._tokens({"prompt": Renderer(source).tried(PLAIN_CHAT), "add_special_tokens": False})
        if not ours or ours != await self._tokens({"messages": PLAIN_CHAT}):
            raise NotSteerableError(f"it writes prompts otherwise than the model's own template; {_REMEDY}")
        added = as_schema(config.get("added_tokens_decoder")).values()
        return Description(source, frozenset(_text_of(token) for token in added if as_schema(token).get("special")))

    async def _tokens(self, fields: Json) -> list[int] | None:
        _, reply = await self._connection.ask(f"{self._connection.root_url}/tokenize", {"model": self._model} | fields)
        return reply["tokens"] if isinstance(reply.get("tokens"), list) else None

    async def count(self, text: str) -> int | None:
        tokens = await self._tokens({"prompt": text, "add_special_tokens": False})
        return None if tokens is None else len(tokens)

    def _request(self, run: Run, *, for_candidates: bool) -> tuple[str, Json]:
        body = sampling_fields(run.request.sampling, "repetition_penalty") | self._passed_on(run.request)
        body |= {"model": self._model, "prompt": run.prompt, "add_special_tokens": False}
        body |= {"skip_special_tokens": False, "spaces_between_special_tokens": False}
        if run.request.sampling.seed is not None:  # one costs it speed
            body["seed"] = run.seed
        if for_candidates:
            body |= {"max_tokens": 1, "logprobs": CANDIDATES}
        else:
            counted = {"include_usage": True, "continuous_usage_stats": True}
            body |= {"max_tokens": run.max_tokens, "stream": True, "stream_options": counted}
        return f"{self._connection.base_url}/completions", body

    async def _with_limit(self, body: Json) -> Json:
        return await with_fitting_limit(self._connection, body)

    def _piece(self, reply: Json, before: Piece) -> Piece:
        choice, usage = (reply["choices"] or [{}])[0], reply.get("usage") or {}
        if (ending := choice.get("finish_reason") or before.ending) not in ("", "stop", "length"):
            raise BackendError(f"The backend {self._connection.name} broke its answer off ({str(ending)[:40]}).")
        return Piece(
            str(choice.get("text") or ""),
            int(usage.get("completion_tokens") or before.written_tokens + bool(choice)),
            int(usage.get("prompt_tokens") or 0),
            int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
            ending=ending,
        )

    def _candidates(self, reply: Json) -> list[str]:
        (first, *_) = reply["choices"][0]["logprobs"]["top_logprobs"] or [{}]
        return sorted(first, key=first.__getitem__, reverse=True)

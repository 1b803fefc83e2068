"""llama.cpp's `llama-server`, by its route `/completion`."""

import asyncio
import contextlib
import json
from http import HTTPStatus
from urllib.parse import urlencode

from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.source import TemplateSource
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

_RELEASE_S = 3.0
_RELEASE_UNSEEN_S = 0.2  # where `/slots` is switched off
_LOOK_EVERY_S = 0.003
_SAMPLERS = "dynatemp_range dynatemp_exponent typical_p repeat_penalty repeat_last_n mirostat mirostat_tau mirostat_eta"
_MORE_SAMPLERS = "dry_multiplier dry_base dry_allowed_length xtc_probability xtc_threshold top_n_sigma samplers"


class LlamaCpp(RawEngine):
    own_fields = frozenset({"cache_prompt", "id_slot", "lora", *_SAMPLERS.split(), *_MORE_SAMPLERS.split()})

    def _url(self, route: str) -> str:
        """The query chooses among the models of a server that has several."""
        return f"{self._connection.root_url}/{route}?{urlencode({'model': self._model})}"

    async def describe(self) -> Description:
        status, props = await self._connection.ask(self._url("props"))
        if status == HTTPStatus.SERVICE_UNAVAILABLE:
            raise BackendError("it is loading")
        if not isinstance(template := props.get("chat_template"), str) or not template:
            raise NotSteerableError("it does not show its chat template")
        tokens = {key: str(props.get(key) or "") for key in ("bos_token", "eos_token")}
        source = TemplateSource(template, tokens, str(props.get("chat_template_tool_use") or ""))
        chat = {"model": self._model, "messages": PLAIN_CHAT}
        _, applied = await self._connection.ask(f"{self._connection.root_url}/apply-template", chat)
        opening = tokens["bos_token"] if await self.count("") else ""
        return Description(source, added_opening=opening, own_prompt=str(applied.get("prompt") or "") or None)

    async def count(self, text: str) -> int | None:
        body = {"model": self._model, "content": text, "add_special": True}
        _, reply = await self._connection.ask(f"{self._connection.root_url}/tokenize", body)
        return len(reply["tokens"]) if isinstance(reply.get("tokens"), list) else None

    def _request(self, run: Run, *, for_candidates: bool) -> tuple[str, Json]:
        request = run.request
        body = {"cache_prompt": True} | sampling_fields(request.sampling, "repeat_penalty") | self._passed_on(request)
        body |= {"model": self._model, "prompt": run.prompt, "seed": run.seed, "preserved_tokens": run.markers}
        body["response_fields"] = ["content", "stop", "stop_type", "tokens_predicted", "tokens_evaluated", "timings"]
        if for_candidates:
            body |= {"n_predict": 1, "n_probs": CANDIDATES, "response_fields": ["completion_probabilities"]}
        else:
            body |= {"n_predict": run.max_tokens or -1, "stream": True, "return_progress": True}
        return f"{self._connection.root_url}/completion", body

    def _piece(self, reply: Json, before: Piece) -> Piece:
        if progress := reply.get("prompt_progress"):
            total, cached, read = (int(progress[key]) for key in ("total", "cache", "processed"))
            return Piece(prompt_tokens=total, cached_tokens=cached, read_tokens=read)
        ending = ""
        if reply.get("stop"):
            ending = "length" if reply.get("stop_type") == "limit" else "stop"
        cached = int((reply.get("timings") or {}).get("cache_n", before.cached_tokens))
        written = int(reply["tokens_predicted"])
        return Piece(str(reply["content"]), written, int(reply["tokens_evaluated"]), cached, ending=ending)

    def _candidates(self, reply: Json) -> list[str]:
        firsts = reply.get("completion_probabilities") or []
        return [str(top["token"]) for first in firsts[:1] for top in first["top_logprobs"]]

    async def wait_for_cache(self, run: Run) -> None:
        """It notices a hang-up only after a token or two, and would give the next request a slot without the cache.

        A stream does not say which slot it has, so that is known by its seed.
        """
        with contextlib.suppress(TimeoutError, BackendError, ValueError, TypeError, AttributeError):
            async with asyncio.timeout(_RELEASE_S):
                while await self._is_running(run):  # noqa: ASYNC110 - it tells nobody
                    await asyncio.sleep(_LOOK_EVERY_S)

    async def _is_running(self, run: Run) -> bool:
        with self._connection.failures_named():
            async with await self._connection.send(self._url("slots"), None, run.callers_key) as response:
                content = await self._connection.content(response)
        if response.status != 200:
            await asyncio.sleep(_RELEASE_UNSEEN_S)
            return False
        busy = (slot for slot in json.loads(content) if slot.get("is_processing"))
        return any(slot.get("params", {}).get("seed") == run.seed for slot in busy)

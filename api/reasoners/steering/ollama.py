"""Ollama, by its route `/api/generate` with a raw prompt."""

import asyncio
import contextlib
import re
from pathlib import Path

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import read_keys
from tandem.api.reasoners.steering.engine import (
    CANDIDATES,
    Description,
    NotSteerableError,
    Piece,
    RawEngine,
    Run,
    sampling_fields,
)

_FIRST_WITH_LOGPROBS = (0, 12, 11)
_SHOWING_S = 30.0  # it reads the whole vocabulary
_CONTROL = 3  # a token's type in a GGUF file
_BLOB = re.compile(r"^FROM (/.*/sha256-[0-9a-f]{64})$", re.MULTILINE)
_STOP_WORD = re.compile(r'^stop\s+"(.*)"$', re.MULTILINE)


def _template_in(blob: Path) -> str:
    with contextlib.suppress(StartupError, OSError):
        if blob.is_file():
            return str(read_keys(blob).get("tokenizer.chat_template") or "")
    return ""


class Ollama(RawEngine):
    own_fields = frozenset({"keep_alive"})
    _turn_endings: tuple[str, ...] = ()

    async def describe(self) -> Description:
        root = self._connection.root_url
        _, about = await self._connection.ask(f"{root}/api/version")
        if tuple(map(int, re.findall(r"\d{1,6}", str(about.get("version")))[:3])) < _FIRST_WITH_LOGPROBS:
            raise NotSteerableError("that needs Ollama 0.12.11 or newer")
        _, shown = await self._connection.ask(f"{root}/api/show", {"model": self._model, "verbose": True}, _SHOWING_S)
        keys = as_schema(shown.get("model_info"))
        tokens, types = keys.get("tokenizer.ggml.tokens"), keys.get("tokenizer.ggml.token_type")
        if not isinstance(tokens, list) or not isinstance(types, list):
            raise NotSteerableError("it does not show the model's vocabulary")
        if shown.get("messages"):
            raise NotSteerableError("the model's Modelfile has messages")
        numbers = {name: keys.get(f"tokenizer.ggml.{name}_id") for name in ("bos_token", "eos_token")}
        special = {name: str(tokens[number]) for name, number in numbers.items() if isinstance(number, int)}
        controls = frozenset(str(token) for token, kind in zip(tokens, types, strict=False) if kind == _CONTROL)
        stop_words = _STOP_WORD.findall(str(shown.get("parameters") or ""))
        self._turn_endings = tuple(word for word in stop_words if word in controls)
        return Description(
            TemplateSource(await self._jinja_template(shown), special),
            controls,
            hides_control_texts=True,
            added_opening="" if keys.get("tokenizer.ggml.add_bos_token") is False else special.get("bos_token", ""),
            system=str(shown.get("system") or ""),
            parameters=int(keys.get("general.parameter_count") or 0),
        )

    async def _jinja_template(self, shown: Json) -> str:
        """Its own are mostly in Go's syntax. The model's file has the one that the model was published with."""
        template = str(shown.get("template") or "")
        blob = _BLOB.search(str(shown.get("modelfile")))
        if "{%" not in template and blob and self._connection.is_on_this_machine:
            template = await asyncio.to_thread(_template_in, Path(blob[1]))
        if "{%" not in template:
            raise NotSteerableError("its template is in Go's syntax, and the model's file gives no other here")
        return template

    async def count(self, text: str) -> int | None:
        return None

    def _request(self, run: Run, *, for_candidates: bool) -> tuple[str, Json]:
        """Left to itself, it would cut a prompt that is too long, and take thoughts out of the text.

        It gets neither `num_ctx` nor `shift`: any request with other values would have it load the model again.
        """
        options = sampling_fields(run.request.sampling, "repeat_penalty") | {"seed": run.seed}
        # The Modelfile's other stop words belong to its own template, and would end an answer at `<think>` or `User:`.
        options["stop"] = self._turn_endings
        options["num_predict"] = 1 if for_candidates else run.max_tokens or -1
        body = self._passed_on(run.request) | {"model": self._model, "prompt": run.prompt, "options": options}
        body |= {"raw": True, "truncate": False, "think": False, "stream": not for_candidates}
        if for_candidates:
            body |= {"logprobs": True, "top_logprobs": CANDIDATES}
        return f"{self._connection.root_url}/api/generate", body

    def _piece(self, reply: Json, before: Piece) -> Piece:
        if not reply["done"]:
            return Piece(str(reply["response"]), before.written_tokens + 1)
        written, read = (int(reply.get(key) or 0) for key in ("eval_count", "prompt_eval_count"))
        ending = "length" if reply.get("done_reason") == "length" else "stop"
        return Piece(str(reply["response"]), written or before.written_tokens, read, ending=ending)

    def _candidates(self, reply: Json) -> list[str]:
        return [str(top["token"]) for first in (reply.get("logprobs") or [])[:1] for top in first["top_logprobs"]]

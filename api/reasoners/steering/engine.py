"""What Tandem needs of a program in order to steer it."""

import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass
from typing import ClassVar

from tandem.actors.chat.request import ChatRequest, Json, Sampling
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.errors import BackendError
from tandem.api.reasoners.connection import Connection, overflow_in
from tandem.api.wire.openai_chat.backend_reply import error_of

PLAIN_CHAT = [{"role": role, "content": "Hello."} for role in ("user", "assistant", "user")]
CANDIDATES = 20  # the most that vLLM and Ollama give


class NotSteerableError(Exception):
    """Its message says why, and what would help."""


@dataclass(frozen=True, slots=True)
class Description:
    template: TemplateSource
    control_texts: frozenset[str] = frozenset()  # of its vocabulary, where they are known
    hides_control_texts: bool = False  # in an answer
    added_opening: str = ""  # what it puts before any prompt by itself
    system: str = ""  # its owner's, for a chat that has none
    parameters: int = 0
    own_prompt: str | None = None  # for PLAIN_CHAT, as its chat route would write it


@dataclass(frozen=True, slots=True)
class Run:
    """One request to the engine."""

    prompt: str
    request: ChatRequest
    max_tokens: int | None
    markers: tuple[str, ...]  # that must show in the answer, even if they are control tokens
    seed: int
    callers_key: str | None


@dataclass(frozen=True, slots=True)
class Piece:
    text: str = ""
    written_tokens: int = 0  # in this run so far; 0 while the prompt is read
    prompt_tokens: int = 0  # 0 where this piece does not say
    cached_tokens: int = 0
    read_tokens: int = 0
    ending: str = ""  # stop or length


def sampling_fields(sampling: Sampling, repetition_key: str) -> Json:
    """Those that the request leaves open stay the engine's own."""
    fields = {
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "top_k": sampling.top_k,
        "min_p": sampling.min_p,
        repetition_key: sampling.repetition_penalty,
        "presence_penalty": sampling.presence_penalty or None,
        "frequency_penalty": sampling.frequency_penalty or None,
    }
    return {key: value for key, value in fields.items() if value is not None}


class RawEngine(ABC):
    """One model of one backend."""

    own_fields: ClassVar[frozenset[str]] = frozenset()  # of a chat's body, which its raw route takes too

    def __init__(self, connection: Connection, model: str, entry: Json) -> None:
        """`entry` is the model's in the backend's list."""
        self._connection = connection
        self._model = model
        self._entry = entry

    @abstractmethod
    async def describe(self) -> Description:
        """Raises NotSteerableError."""

    @abstractmethod
    def _request(self, run: Run, *, for_candidates: bool) -> tuple[str, Json]:
        """The URL and the body."""

    @abstractmethod
    def _piece(self, reply: Json, before: Piece) -> Piece: ...

    @abstractmethod
    def _candidates(self, reply: Json) -> list[str]: ...

    @abstractmethod
    async def count(self, text: str) -> int | None:
        """A prompt's tokens, if the program can count them without running it."""

    async def wait_for_cache(self, run: Run) -> None:
        """After a run was broken off: until the next one would find its cache. Most programs see to that."""
        return

    async def _with_limit(self, body: Json) -> Json:
        """Most programs write until the context is full, whatever limit they are given."""
        return body

    async def pieces(self, run: Run) -> AsyncGenerator[Piece, None]:
        piece = Piece()
        url, body = self._request(run, for_candidates=False)
        body = await self._with_limit(body)
        async with contextlib.aclosing(self._connection.replies(url, body, run.callers_key)) as payloads:
            async for payload in payloads:
                if payload != b"[DONE]":
                    with _understood(payload):
                        piece = self._piece(_reply(payload), piece)
                    yield piece

    async def candidates(self, run: Run) -> list[str]:
        """The likeliest next tokens, the best first."""
        url, body = self._request(run, for_candidates=True)
        (payload,) = [payload async for payload in self._connection.replies(url, body, run.callers_key)]
        with _understood(payload):
            return self._candidates(_reply(payload))

    def _passed_on(self, request: ChatRequest) -> Json:
        return {key: value for key, value in (request.extra or {}).items() if key in self.own_fields}


def _reply(payload: bytes) -> Json:
    reply = dict(json.loads(payload.decode(errors="replace")))
    if reply.get("error") or "message" in reply:
        said = error_of(payload)
        raise overflow_in(said) or said
    return reply


@contextlib.contextmanager
def _understood(payload: bytes) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise BackendError(f"The backend sent something that is no completion: {payload[:80]!r}") from None

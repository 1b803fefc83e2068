"""One steered completion.

The engine writes freely, and each piece is checked against the grammar. At one that does not fit, Tandem hangs up, puts
the likeliest token that fits in its place, and has the engine go on from there, on its cache.
"""

import asyncio
import secrets
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Reading, Usage
from tandem.actors.chat.prompt import PromptText
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.thinking import ThinkingCap
from tandem.actors.errors import BackendError, ContextLengthError, FailedError
from tandem.api.reasoners.steering.answer import SteeredAnswer
from tandem.api.reasoners.steering.engine import Piece, Run
from tandem.api.reasoners.steering.model import SteeredModel

MAX_CORRECTIONS = 512  # in one answer

_SEEDS = 2**31 - 1
_CHARS_PER_TOKEN = 4  # of what Tandem writes in the model's place


async def steered_events(
    model: SteeredModel, request: ChatRequest, callers_key: str | None, context_tokens: int | None, thinking_s: float
) -> AsyncGenerator[list[ChatEvent], None]:
    request = model.with_defaults(request)
    prompt = await asyncio.to_thread(model.write, request)
    generation = _Generation(model, request, prompt, callers_key, context_tokens, thinking_s)
    accepted = False
    async with aclosing(generation.events()) as events:
        async for event in events:
            # It counts as accepted with its first event, which may yet be a refusal.
            yield [event] if accepted else [Accepted(input_tokens=generation.prompt_tokens, sent=prompt.text), event]
            accepted = True


class _Generation:
    def __init__(
        self,
        model: SteeredModel,
        request: ChatRequest,
        prompt: PromptText,
        callers_key: str | None,
        context_tokens: int | None,
        thinking_s: float,
    ) -> None:
        self._model = model
        self._request = request
        self._context_tokens = context_tokens
        self._answer = SteeredAnswer(request, model.dialect, opens_reasoning=prompt.opens_reasoning)
        self._max_tokens = request.max_tokens or sys.maxsize
        self._thinking_cap = ThinkingCap(request, thinking_s, min(self._max_tokens, context_tokens or sys.maxsize))
        seed = secrets.randbelow(_SEEDS) if request.sampling.seed is None else request.sampling.seed % _SEEDS
        self._first_run = Run(prompt.text, request, request.max_tokens, model.markers, seed, callers_key)
        self._usage = Usage(0, 0)
        self._ending = ""  # of the engine's latest run

    @property
    def prompt_tokens(self) -> int:
        return self._usage.prompt_tokens or self._request.estimated_tokens

    @property
    def _room_tokens(self) -> int:
        return self._max_tokens - self._usage.completion_tokens

    @property
    def _is_cut(self) -> bool:
        return not self._answer.has_ended and (self._ending == "length" or (self._room_tokens <= 0 and not self._stops))

    @property
    def _stops(self) -> bool:
        return self._answer.has_ended or (self._ending == "stop" and self._answer.may_end)

    async def events(self) -> AsyncGenerator[ChatEvent, None]:
        for _ in range(MAX_CORRECTIONS + 1):
            try:
                async with aclosing(self._read(self._next_run())) as events:
                    async for event in events:
                        yield event
                if not self._stops and not self._is_cut:
                    self._ending = ""
                    text, tokens = await self._correction()
                    self._count(tokens)
                    if (delta := self._answer.add(text)) != Delta():
                        yield delta
            except ContextLengthError:
                if not self._usage.completion_tokens:
                    raise
                self._ending = "length"  # it is the answer that has filled the context
            if self._stops or self._is_cut:
                for event in self._last_events():
                    yield event
                return
        raise FailedError(f"The model left the schema more than {MAX_CORRECTIONS} times. Simplify it.")

    def _next_run(self) -> Run:
        prompt = self._first_run.prompt + self._answer.text
        return replace(self._first_run, prompt=prompt, max_tokens=self._request.max_tokens and self._room_tokens)

    async def _read(self, run: Run) -> AsyncGenerator[ChatEvent, None]:
        """Until the engine ends, or Tandem has to step in."""
        earlier_tokens, written_tokens = self._usage.completion_tokens, 0
        async with aclosing(self._model.engine.pieces(run)) as pieces:
            async for piece in pieces:
                self._note_prompt(piece, earlier_tokens)
                if not piece.written_tokens and not piece.ending:
                    if not earlier_tokens:
                        yield Reading(piece.read_tokens, piece.prompt_tokens)
                    continue
                # An answer that has ended is read on while no text comes, since the last piece has the counts.
                parts = self._model.parts_of(piece.text)
                if parts and not self._may_add(parts[0]):
                    break
                if not self._usage.completion_tokens:
                    yield Delta()  # the first token is counted when it comes, even if its text is held back
                self._count(max(0, piece.written_tokens - written_tokens))
                written_tokens = piece.written_tokens
                while parts and not self._answer.has_ended and self._answer.allows(parts[0]):
                    if (delta := self._answer.add(parts.pop(0))) != Delta():
                        yield delta
                if parts:
                    break
                self._ending = piece.ending
            else:
                if not self._ending:
                    raise BackendError("The backend's reply broke off before its end. Try again.")
                return
        await self._model.engine.wait_for_cache(run)

    def _may_add(self, text: str) -> bool:
        is_thinking = self._answer.parser.in_reasoning
        if is_thinking and self._thinking_cap.is_reached(self._usage.reasoning_tokens):
            return False
        return self._room_tokens > 0 and not self._answer.has_ended and self._answer.allows(text)

    async def _correction(self) -> tuple[str, int]:
        """A text, and its tokens."""
        if self._answer.parser.in_reasoning:
            text = self._answer.end_of_thinking(self._room_tokens)
        elif not (text := self._answer.forced()):
            candidates = await self._model.engine.candidates(self._next_run())
            return self._answer.best_of(list(filter(self._model.is_writable, candidates))), 1
        return text, 1 + len(text) // _CHARS_PER_TOKEN

    def _note_prompt(self, piece: Piece, earlier_tokens: int) -> None:
        if piece.prompt_tokens and not self._usage.prompt_tokens:
            tokens = piece.prompt_tokens - earlier_tokens
            context = None if self._usage.completion_tokens else self._context_tokens  # Ollama counts only at the end
            if context and tokens + self._request.min_room_tokens > context:
                raise ContextLengthError.of(tokens, context)
            self._usage = replace(self._usage, prompt_tokens=tokens)
        if piece.cached_tokens and not earlier_tokens:
            self._usage = replace(self._usage, cached_tokens=piece.cached_tokens)

    def _count(self, tokens: int) -> None:
        usage, tokens = self._usage, min(tokens, self._room_tokens)
        reasoning = usage.reasoning_tokens + (tokens if self._answer.parser.in_reasoning else 0)
        self._usage = replace(usage, completion_tokens=usage.completion_tokens + tokens, reasoning_tokens=reasoning)

    def _last_events(self) -> list[ChatEvent]:
        is_cut = self._is_cut
        delta = self._answer.parser.feed("", last=True, cut=is_cut)
        finished = self._answer.finished(replace(self._usage, prompt_tokens=self.prompt_tokens), is_cut=is_cut)
        return [finished] if delta == Delta() else [delta, finished]

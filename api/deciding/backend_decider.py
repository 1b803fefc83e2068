"""A backend's model as a decider: the log-probabilities of its first token."""

import asyncio
import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from tandem.actors.actor import Actor, Message, Reply, Subscription, handles, in_background
from tandem.actors.chat.events import Delta, Finished, Logprob
from tandem.actors.chat.request import ChatRequest, Sampling
from tandem.actors.errors import FailedError, TandemError
from tandem.actors.messages.decider import Answer, Answers, DropJob, Job, Question, RunSlice, as_string
from tandem.actors.quiz import as_chat, calibrated, first_words
from tandem.api.reasoners.backend import Backend

_UNLISTED_LOGPROB = -20.0
_MIN_SHARE = 0.001  # of the first token, for all options together; a model that must think first has less


def _logprob_of(word: str, first: Logprob) -> float:
    """Of all its spellings together."""
    token = word.lower().encode()
    spellings = [top for top in first.top or [first] if top.token.strip().lower() == token]
    probability = sum(math.exp(top.logprob) for top in spellings)
    return math.log(probability + math.exp(_UNLISTED_LOGPROB))


class BackendDecider(Actor):
    """It lives in the API actor, so it is its own address.

    A request cannot be paused: a slice only waits for it.
    """

    def __init__(self, backend: Backend, model: str) -> None:
        self._backend = backend
        self._model = model
        self._jobs: dict[int, asyncio.Task[Answers]] = {}

    async def ask(self, message: Message[Reply]) -> Reply:
        reply: Reply = await self.receive(message)
        return reply

    def tell(self, message: Message[Any]) -> None:
        in_background(self.ask(message))

    def stream(self, message: Subscription[Reply]) -> AsyncGenerator[Reply, None]:
        stream: AsyncGenerator[Reply, None] = self.receive(message)
        return stream

    @handles(RunSlice)
    async def run_slice(self, message: RunSlice) -> Answers | None:
        if message.job:
            self._jobs[message.id] = in_background(self._decide(message.job))
        budget_s = message.budget_ms and message.budget_ms / 1000
        done, _ = await asyncio.wait([self._jobs[message.id]], timeout=budget_s)
        if not done:
            return None
        return self._jobs.pop(message.id).result()

    @handles(DropJob)
    async def drop_job(self, message: DropJob) -> None:
        if job := self._jobs.pop(message.id, None):
            job.cancel()

    async def _decide(self, job: Job) -> Answers:
        rows = []
        try:
            for text in map(as_string, job.texts):
                row = [await self._answer(text, question) for question in job.questions]
                rows.append(tuple(row))
        except TandemError as error:
            raise FailedError(f"{self._model} could not decide: {error.message}") from None
        return tuple(rows)

    async def _answer(self, text: str, question: Question) -> Answer:
        request = ChatRequest(
            as_chat(text, question),
            sampling=Sampling(0.0),
            max_tokens=1,
            top_logprobs=20,
            thinking=False,
        )
        async with aclosing(self._backend.generate(self._model, request)) as batches:
            events = [event async for batch in batches for event in batch]
        scored = [event for event in events if isinstance(event, Delta) and event.logprobs]
        if not scored:
            raise FailedError("its backend sends no logprobs.")
        first = scored[0].logprobs[0]
        logprobs = [_logprob_of(word, first) for word in first_words(question)]
        if sum(map(math.exp, logprobs)) < _MIN_SHARE:
            raise FailedError(f"it began with {first.token.decode(errors='replace')!r}, which is none of the options.")
        prompt_tokens = 0
        if isinstance(events[-1], Finished) and events[-1].usage:
            prompt_tokens = events[-1].usage.prompt_tokens
        return Answer(calibrated(logprobs, question), prompt_tokens)

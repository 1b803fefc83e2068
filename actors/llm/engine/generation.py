"""One request's way from logits to events: sampling, the grammar, the limits, and text."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tandem.actors.chat.answer import Answer
from tandem.actors.chat.events import ChatEvent, Delta, Finished, Logprob, Usage
from tandem.actors.chat.markers import SEAM
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.thinking import ThinkingCap
from tandem.actors.errors import BadRequestError
from tandem.actors.llm.cache.sequence import Sequence
from tandem.actors.llm.engine.drafts import Drafter, quoted_results
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.sampling.constraint import Constraint
from tandem.actors.llm.sampling.sampler import Logits, Sampler, log_softmax, top_indices, with_defaults
from tandem.actors.llm.sampling.step_logits import Draw


class Generation:
    def __init__(self, request_id: str, request: ChatRequest, model: Model) -> None:
        """Raises BadRequestError for a request that this model cannot serve."""
        self._request = request
        self._vocabulary = model.vocabulary
        self._long_rope_switch = model.long_rope_switch
        if any(not 0 <= token < model.vocabulary.size for token, _ in request.sampling.logit_bias):
            raise BadRequestError(f"Token ids run from 0 to {model.vocabulary.size - 1}.", param="logit_bias")
        prompt = model.template.render(request)
        self.prompt_text = prompt.text.replace(SEAM, "")
        self.prompt_length = len(prompt.tokens)
        self.sequence = Sequence(
            request_id,
            prompt.tokens,
            prompt.history_length,
            system_length=prompt.system_length,
            images=prompt.images,
            caller=request.caller,
        )
        room = model.info.context_tokens - self.prompt_length
        self._max_tokens = min(request.max_tokens or room, room)
        self._sampler = Sampler(with_defaults(request.sampling, model.default_sampling(request)), prompt.tokens)
        build, markers = partial(Constraint.of, model.vocabulary), model.vocabulary.marker_tokens
        self._answer = Answer(request, model.template.dialect, build, markers, opens_reasoning=prompt.opens_reasoning)
        self._parser = self._answer.parser
        self._thinking_cap = ThinkingCap(request, model.thinking_s, self._max_tokens)
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._logprobs: list[Logprob] = []
        self._begins_a_text = not request.is_plain_text and not request.begun_answer
        self._count = 0
        self._reasoning_count = 0
        self._min_draft_chance = model.min_draft_chance
        self.drafter = Drafter(model.vocabulary.encode(model.vocabulary.escape(quoted_results(request))))
        self.finished = False

    def draft(self, max_tokens: int) -> list[int]:
        """Tokens that may come next."""
        sequence = self.sequence
        max_tokens = min(max_tokens, self._max_tokens - self._count - 1)
        if self._long_rope_switch is not None and not sequence.long_rope:
            max_tokens = min(max_tokens, self._long_rope_switch - len(sequence.tokens))
        draft = self.drafter.guess(sequence.tokens, max_tokens, self._min_draft_chance)
        return self._answer.constraint.allowed_part(draft) if self._answer.constraint else draft

    def draw(self, row: int) -> Draw:
        """How its next token is to be chosen from this row of a step's logits."""
        return Draw(row, self._sampler, self._allowed())

    def advance(self, chosen: int, logits: Callable[[], Logits]) -> list[ChatEvent]:
        """Appends the token to the sequence, with any that must follow it. The logits are fetched only for logprobs."""
        events = self._append(chosen, None if self._request.top_logprobs is None else logits())
        for token in self._forced_tokens():
            if not self.finished:
                events += self._append(token, None)
        return events

    def _append(self, token: int, logits: Logits | None) -> list[ChatEvent]:
        in_reasoning = self._parser.in_reasoning
        self._sampler.record(token)
        self.sequence.tokens.append(token)
        self._count += 1
        self._reasoning_count += in_reasoning

        ended = token in self._vocabulary.end_tokens
        piece = b""
        if not ended:
            piece = self._vocabulary.bytes_of(token, first=self._count == 1 and self._begins_a_text)
        text = self._decoder.decode(piece)
        if not ended:
            self._answer.follow(text, lambda constraint: constraint.record(token))
            ended = self._answer.has_ended
        cut = not ended and self._count >= self._max_tokens
        if piece and self._request.top_logprobs is not None:
            self._logprobs.append(self._logprob(logits, token, self._request.top_logprobs))
        delta = self._parser.feed(text, last=ended or cut, cut=cut)
        self.finished = ended or cut or self._parser.stopped
        return self._events(delta, cut=cut and not self._parser.stopped)

    def _events(self, delta: Delta, *, cut: bool) -> list[ChatEvent]:
        events: list[ChatEvent] = []
        if delta.content or delta.reasoning or delta.tool_calls or (self.finished and self._logprobs):
            if self._logprobs:
                delta = replace(delta, logprobs=tuple(self._logprobs))
                self._logprobs = []
            events.append(delta)
        elif self._count == 1 and not self.finished:
            events.append(Delta())  # the first token is counted when it comes, even if its text is held back
        if self.finished:
            events.append(self._finish(cut=cut))
        return events

    def _allowed(self) -> NDArray[np.bool_] | None:
        if self._answer.constraint:
            return self._answer.constraint.allowed()
        if not self._request.ignore_eos and not self._answer.owes_a_form:
            return None
        allowed = np.ones(self._vocabulary.size, np.bool_)
        allowed[list(self._vocabulary.end_tokens)] = False
        return allowed

    def _forced_tokens(self) -> list[int]:
        if self.finished:
            return []
        if not self._parser.in_reasoning:
            return self._answer.constraint.forced() if self._answer.constraint else []
        if not self._thinking_cap.is_reached(self._reasoning_count):
            return []
        return self._vocabulary.encode(self._answer.end_of_thinking(self._max_tokens - self._count))

    def _logprob(self, logits: Logits | None, token: int, alternatives: int) -> Logprob:
        bytes_of = self._vocabulary.bytes_of
        if logits is None:  # it was the only choice
            return Logprob(bytes_of(token), 0.0)
        values = log_softmax(logits)
        top = tuple(Logprob(bytes_of(int(n)), float(values[n])) for n in top_indices(values, alternatives))
        return Logprob(bytes_of(token), float(values[token]), top)

    def _finish(self, *, cut: bool) -> Finished:
        cached = min(self.sequence.cached or 0, self.prompt_length)
        return self._answer.finished(Usage(self.prompt_length, self._count, cached, self._reasoning_count), is_cut=cut)

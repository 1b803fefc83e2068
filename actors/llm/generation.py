"""One request's way from logits to events: sampling, the grammar, the limits, and text."""

import codecs
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tandem.actors.chat import ChatEvent, ChatRequest, Finished, Logprob, Usage
from tandem.actors.errors import BadRequestError
from tandem.actors.llm.answer import END_THINK, AnswerParser
from tandem.actors.llm.constraint import Constraint
from tandem.actors.llm.lookup import Lookup
from tandem.actors.llm.model import Model
from tandem.actors.llm.sampler import Logits, Sampler, log_softmax, top_indices, with_defaults
from tandem.actors.llm.scheduler import Sequence


class Generation:
    def __init__(self, request_id: str, request: ChatRequest, model: Model) -> None:
        """Raises BadRequestError for a request that this model cannot serve."""
        self._request, self._vocabulary = request, model.vocabulary
        if any(not 0 <= token < model.vocabulary.size for token, _ in request.sampling.logit_bias):
            raise BadRequestError(f"Token ids run from 0 to {model.vocabulary.size - 1}.", param="logit_bias")
        prompt = model.template.render(request)
        self.prompt_length = len(prompt.tokens)
        self.sequence = Sequence(request_id, prompt.tokens, prompt.history_length)
        room = model.info.context_tokens - self.prompt_length
        self._most_tokens = min(request.max_tokens or room, room)
        self._sampler = Sampler(with_defaults(request.sampling, model.default_sampling(request)), prompt.tokens)
        self._constraint = Constraint.of(request, model.vocabulary, calls_as_list=not model.template.has_tools)
        self._parser = AnswerParser(
            tools=request.callable_tools,
            stop=request.stop,
            reasoning=prompt.opens_reasoning,
            one_call=not request.parallel_tool_calls,
        )
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._forced: list[int] = []
        self._logprobs: list[Logprob] = []
        self._count = self._reasoning_count = 0
        self.lookup = Lookup()
        self.finished = False

    def draft(self, max_tokens: int) -> list[int]:
        """Tokens that may come next."""
        return self.lookup.guess(self.sequence.tokens, max_tokens)

    def advance(self, logits: Logits) -> list[ChatEvent]:
        """Chooses the next token, and appends it to the sequence."""
        constraint = None if self._parser.in_reasoning else self._constraint
        token = self._forced.pop(0) if self._forced else self._sampler.choose(logits, self._allowed(constraint))
        self._sampler.record(token)
        self.sequence.tokens.append(token)
        self._count += 1
        self._reasoning_count += self._parser.in_reasoning

        ended = token in self._vocabulary.end_tokens
        piece = b"" if ended else self._vocabulary.bytes_of(token, first=self._count == 1)
        if constraint and not ended:
            constraint.record(token)
            ended = constraint.complete
        cut = not ended and self._count >= self._most_tokens
        if piece and self._request.top_logprobs is not None:
            self._logprobs.append(self._logprob(logits, token, self._request.top_logprobs))
        delta = self._parser.feed(self._decoder.decode(piece), last=ended or cut, cut=cut)
        self._cap_reasoning()

        self.finished = ended or cut or self._parser.stopped
        events: list[ChatEvent] = []
        if delta.content or delta.reasoning or delta.tool_calls or (self.finished and self._logprobs):
            events.append(replace(delta, logprobs=tuple(self._logprobs)) if self._logprobs else delta)
            self._logprobs = []
        if self.finished:
            events.append(self._finish(cut=cut and not self._parser.stopped))
        return events

    def _allowed(self, constraint: Constraint | None) -> NDArray[np.bool_] | None:
        if constraint:
            return constraint.allowed()
        # An answer that owes a tool call or a schema may not end while it is still reasoning.
        if not self._request.ignore_eos and not self._constraint:
            return None
        allowed = np.ones(self._vocabulary.size, np.bool_)
        allowed[list(self._vocabulary.end_tokens)] = False
        return allowed

    def _cap_reasoning(self) -> None:
        """Under a cap, half of the output limit is always left for the answer."""
        cap = self._request.thinking_cap_tokens
        if not self._parser.in_reasoning:
            self._forced = []
        elif cap is not None and self._reasoning_count >= min(cap, self._most_tokens // 2) and not self._forced:
            self._forced = self._vocabulary.encode("\n") + self._vocabulary.encode(END_THINK)

    def _logprob(self, logits: Logits, token: int, alternatives: int) -> Logprob:
        values, bytes_of = log_softmax(logits), self._vocabulary.bytes_of
        top = tuple(Logprob(bytes_of(int(n)), float(values[n])) for n in top_indices(values, alternatives))
        return Logprob(bytes_of(token), float(values[token]), top)

    def _finish(self, *, cut: bool) -> Finished:
        reason = "length" if cut else "tool_calls" if self._parser.call_count else "stop"
        cached = min(self.sequence.cached or 0, self.prompt_length)
        return Finished(reason, Usage(self.prompt_length, self._count, cached, self._reasoning_count))

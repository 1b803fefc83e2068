"""One turn under guard: the model is asked, asked again while a guard objects, and what is left is said plainly."""

import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, ToolCallDelta, Usage
from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.actors.errors import TandemError
from tandem.api.chat.held_answer import HeldAnswer
from tandem.api.coaching.coach import Coach
from tandem.api.guards.notices import notice
from tandem.api.guards.retry import asking_again
from tandem.api.guards.review import Review
from tandem.api.guards.verdict import Objection, Proposal
from tandem.api.reasoners.reasoner import Events

log = logging.getLogger(__name__)

MAX_RETRIES = 2


@dataclass(frozen=True, slots=True)
class _Try:
    answer: HeldAnswer
    proposal: Proposal  # as mended
    objections: dict[str, Objection]


def _answer_of(calls: tuple[ToolCall, ...]) -> list[ChatEvent]:
    deltas = tuple(ToolCallDelta(index, call.arguments, call.id, call.name) for index, call in enumerate(calls))
    return [Delta(tool_calls=deltas), Finished("tool_calls", Usage(0, 0))]


@dataclass(slots=True)
class GuardedTurn:
    review: Review
    ask_model: Callable[[ChatRequest], Events]
    on_notice: Callable[[str], object]
    coach: Coach | None
    is_steered: bool
    holds_words: bool = False
    _answers: list[HeldAnswer] = field(default_factory=list)  # all that the model has written

    async def events(self) -> Events:
        if self.coach and (looks := await self.coach.own_looks()):
            yield [Accepted(input_tokens=self.review.ledger.request.estimated_tokens), *_answer_of(looks)]
            return
        request = await self._steered(self.review.ledger.request)
        holds_words = self.holds_words or bool(self.coach and await self.coach.holds_words())
        first = HeldAnswer(holds_words=holds_words, tools=self.review.ledger.tools)
        self._answers.append(first)
        waiting: list[ChatEvent] = []
        async with aclosing(self.ask_model(request)) as batches:
            async for batch in batches:
                waiting += first.take(batch)
                if waiting and not request.response_schema:  # or the headers would go before a notice is known
                    yield waiting
                    waiting = []
        latest = await self._mended_by_retries(request, await self._judged(first))
        yield [*waiting, *self._delivered(first, latest)]

    async def _steered(self, request: ChatRequest) -> ChatRequest:
        if self.is_steered and self.review.is_on("grammar"):
            self.review.report("grammar", "steered")
            request = replace(request, constrain_calls=True)
        return await self.coach.steered(request) if self.coach else request

    async def _judged(self, answer: HeldAnswer) -> _Try:
        proposal = answer.proposal
        if answer.is_cut:
            return _Try(answer, proposal, await self.review.objections_to_a_cut_answer(proposal))
        proposal = await self.review.repaired(proposal, answer.reasoning)
        if self.coach and (looks := await self.coach.looks_in_place_of(proposal)):
            return _Try(answer, Proposal(proposal.words, looks), {})
        return _Try(answer, proposal, await self.review.objections(proposal))

    async def _mended_by_retries(self, request: ChatRequest, latest: _Try) -> _Try:
        told: set[str] = set()
        in_words = None
        for _ in range(MAX_RETRIES):
            untold = {name: one for name, one in latest.objections.items() if not (one.ask_once and name in told)}
            name = next((name for name in untold if untold[name].held_to is not None), next(iter(untold), None))
            if name is None or not self._may_ask_again(latest, untold[name]):
                break
            if not latest.proposal.calls and latest.proposal.words.strip():
                in_words = latest
            told.add(name)
            self.review.report(name, "asked again", untold[name].fact, latest.proposal.calls)
            sent = await self.coach.held_to_a_look(request, untold[name]) if self.coach else None
            if sent is None:
                request = asking_again(request, latest.proposal, untold[name].fact)
                sent = replace(request, words_only=bool(self.coach and self.coach.holds_to_words(untold[name])))
            if (answer := await self._another_answer(self._for_a_retry(sent))) is None:
                break
            latest = await self._judged(answer)
        # A retry may draw out a faulty call, or nothing at all.
        is_faulty = any(not objection.is_for_the_user for objection in latest.objections.values())
        is_worse = is_faulty if latest.proposal.calls else not latest.proposal.words.strip()
        return in_words if in_words and is_worse else latest

    def _may_ask_again(self, latest: _Try, objection: Objection) -> bool:
        may_be_held = self.coach or self.holds_words
        are_words_out = objection.outcome == "marked" and (not may_be_held or self._answers[0].shown_chars)
        return (
            not (are_words_out or objection.is_for_the_user) and not latest.answer.is_cut and self._tokens_left() != 0
        )

    def _for_a_retry(self, request: ChatRequest) -> ChatRequest:
        if self.is_steered and (request.thinking is None or request.thinking_is_advice):
            request = replace(request, thinking=False, thinking_is_advice=True)
        return replace(request, max_tokens=self._tokens_left())

    async def _another_answer(self, request: ChatRequest) -> HeldAnswer | None:
        """None if it fails or is cut: then the answer before it is the better one."""
        answer = HeldAnswer(holds_words=True)
        self._answers.append(answer)
        try:
            async with aclosing(self.ask_model(request)) as batches:
                async for batch in batches:
                    answer.take(batch)
        except TandemError as error:
            log.warning("A guard's retry failed, so the answer before it stands: %s", error.message)
            return None
        return None if answer.is_cut else answer

    def _tokens_left(self) -> int | None:
        limit = self.review.ledger.request.max_tokens
        return limit and max(0, limit - sum(answer.written_tokens for answer in self._answers))

    def _usage(self) -> Usage | None:
        """Clients compact by the prompt's tokens, and a retry's additions are in no later prompt."""
        usages = [answer.finished.usage for answer in self._answers if answer.finished.usage]
        if len(usages) < 2:
            return next(iter(usages), None)
        written = sum(usage.completion_tokens for usage in usages)
        return replace(usages[0], completion_tokens=written, reasoning_tokens=sum(u.reasoning_tokens for u in usages))

    def _delivered(self, first: HeldAnswer, latest: _Try) -> list[ChatEvent]:
        proposal = latest.proposal
        for name, objection in latest.objections.items():
            self.review.report(name, objection.outcome, objection.fact, proposal.calls)
        grave = next((one for one in latest.objections.values() if one.outcome != "let through"), None)
        if grave:
            proposal = replace(proposal, calls=())
        follows_streamed_words = latest.answer is not first and first.shown_chars
        if follows_streamed_words:  # those stand: calls follow them, and other words are set apart from them
            proposal = replace(proposal, words="" if latest.proposal.calls else f"\n\n{proposal.words}")
        *events, finished = latest.answer.rest(proposal)
        assert isinstance(finished, Finished)
        if grave:
            self.on_notice(line := notice(grave))
            if not self.review.ledger.request.response_schema:
                events.append(Delta(f"\n\n{line}" if first.shown_chars or proposal.words else line))
        return [*events, replace(finished, usage=self._usage())]

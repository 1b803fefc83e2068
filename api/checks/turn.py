"""One turn under its checks: the model is asked, asked again while one objects, and what is left is said plainly."""

import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import partial

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, ToolCallDelta, Usage
from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.actors.errors import TandemError
from tandem.api.checks.check import Calls, Check, Objection, OwnAnswer, Proposal, WordFilter
from tandem.api.checks.held_answer import HeldAnswer, filtered
from tandem.api.checks.notices import Objections, is_a_question, notice
from tandem.api.checks.pending import Pending
from tandem.api.checks.retry import asking_again
from tandem.api.checks.review import Review
from tandem.api.checks.small.list_first import list_first
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.records import are_about_records
from tandem.api.reasoners.reasoner import Events

log = logging.getLogger(__name__)

MAX_RETRIES = 2  # for guards, coaching and rules together


def _changes_among(ledger: Ledger, calls: Calls) -> Calls:
    return tuple(call for call in calls if call.has_whole_arguments and not ledger.only_looks(ledger.action(call)))


@dataclass(frozen=True, slots=True)
class _Try:
    answer: HeldAnswer
    proposal: Proposal  # as mended
    objections: Objections

    @property
    def is_no_better(self) -> bool:
        """Than earlier words. A retry may draw out a faulty call, nothing at all, or "you are right" and the same."""
        if self.proposal.calls:
            return any(not objection.asks_about for _, objection in self.objections)
        return not self.proposal.words.strip() or any(
            not one.is_for_the_user and not check.is_a_rule for check, one in self.objections
        )


@dataclass(slots=True)
class CheckedTurn:
    review: Review
    ask_model: Callable[[ChatRequest], Events]
    on_notice: Callable[[str], object]
    is_steered: bool
    pending: Pending = field(default_factory=Pending)
    _answers: list[HeldAnswer] = field(default_factory=list)  # all that the model has written
    _told: dict[str, Objection] = field(default_factory=dict)  # to the model, by check

    async def events(self) -> Events:
        ledger = self.review.ledger
        self.pending.begin(ledger)
        calls = await self._agreed_calls() or await self._own_looks() or await self.review.amended_calls()
        if own := OwnAnswer(calls=calls) if calls else await self.review.led(self._words):
            yield await self._delivered_own(own)
            return
        request = await self.review.prepared()
        first = HeldAnswer(holds_words=await self.review.holds_words(), tools=ledger.tools)
        word_filter = await self.review.word_filter()
        waiting: list[ChatEvent] = []
        async with aclosing(self._written_into(first, request)) as batches:
            async for batch in batches:
                waiting += filtered(batch, word_filter, is_last=False)
                if waiting and not request.response_schema:  # or the headers would go before a notice is known
                    yield waiting
                    waiting = []
        latest = await self._mended_by_retries(request, await self._judged(first))
        yield [*waiting, *self._delivered(first, latest, word_filter)]

    async def _agreed_calls(self) -> Calls:
        """A yes lifts one objection, and no other."""
        calls = await self.pending.agreed_to(self.review.ledger) if self.review.is_choice_free else ()
        is_tandems = all(call.id.startswith(OWN_CALL) for call in calls)
        return calls if calls and not await self.review.objections(Proposal("", calls), is_tandems=is_tandems) else ()

    async def _own_looks(self) -> Calls:
        if looks := await self.review.looks():
            self.pending.keep_as_led(self.review.ledger)
        return looks

    async def _words(self, request: ChatRequest) -> str:
        """The model's answer to a prompt of Tandem's own."""
        asked = self.review.ledger.request
        max_tokens = min(filter(None, (request.max_tokens, asked.max_tokens)), default=None)
        request = replace(request, max_tokens=max_tokens, caller=asked.caller)
        answer = HeldAnswer(holds_words=True)
        async with aclosing(self._written_into(answer, request)) as batches:
            async for _ in batches:
                pass
        return "" if answer.is_cut and request.stop else answer.proposal.words  # half a function may still parse

    async def _delivered_own(self, own: OwnAnswer) -> list[ChatEvent]:
        ledger, words, calls = self.review.ledger, own.words, own.calls
        objections = await self.review.objections(Proposal(words, calls or own.asks_about), is_tandems=True)
        for check, objection in objections:
            self.review.report(check.name, objection.outcome, objection.fact, calls)
        if line := notice(ledger, objections):
            self.on_notice(line)
            is_withheld = any(objection.outcome == "withheld" for _, objection in objections)
            words, calls = (line, ()) if is_withheld else (f"{words}\n\n{line}", calls)
        if is_a_question(objections) or (own.asks_about and not line):
            self.pending.keep(ledger, words, own.calls or own.asks_about)
        deltas = tuple(ToolCallDelta(index, call.arguments, call.id, call.name) for index, call in enumerate(calls))
        finished = Finished("tool_calls" if calls else "stop", self._usage() or Usage(0, 0))
        return [Accepted(input_tokens=ledger.request.estimated_tokens), Delta(words, tool_calls=deltas), finished]

    async def _written_into(self, answer: HeldAnswer, request: ChatRequest) -> Events:
        """Yields what may go to the client at once."""
        self._answers.append(answer)
        async with aclosing(self.ask_model(request)) as batches:
            async for batch in batches:
                yield answer.take(batch)
                if not answer.is_over and (ending := self.review.cuts_off(answer.so_far)):
                    answer.cut_off(ending)
                if answer.is_cut_off:
                    return

    async def _judged(self, answer: HeldAnswer) -> _Try:
        proposal = answer.proposal if answer.is_cut else await self.review.mended(answer.proposal)
        if answer.ends_at_a_call:  # also at one that was written as text
            proposal = Proposal(proposal.words, reasoning=proposal.reasoning)
        proposal = replace(proposal, was_told_by=frozenset(self._told))
        objections = await self.review.objections(proposal, is_cut=answer.is_cut)
        ledger, is_led = self.review.ledger, proposal.is_a_look_instead or any(one.guess for _, one in objections)
        if is_led and await ledger.settled(partial(self._counts_as_a_lead, answer.proposal)):
            written = proposal.calls if not proposal.is_a_look_instead else answer.proposal.calls
            changes = await ledger.settled(lambda: _changes_among(ledger, written), written)
            self.pending.keep_as_led(ledger, changes)
        if not proposal.calls and any(told.outcome == "withheld" for told in self._told.values()):
            # The model has stepped back from a call that was stopped, and is not urged past that.
            objections = [(check, one) for check, one in objections if one.outcome != "let through"]
        return _Try(answer, proposal, objections)

    def _counts_as_a_lead(self, guessed: Proposal) -> bool:
        """Towards an id. For a model that is unmeasured, also towards a name from a list, on any tools."""
        ledger = self.review.ledger
        is_towards_a_name = self.review.level == "safe" and list_first(ledger, guessed)
        return bool(is_towards_a_name) or are_about_records(ledger, guessed.calls)

    def _next_to_tell(self, latest: _Try) -> tuple[Check, Objection] | None:
        """A rule comes first, and then an objection that shows a way on."""
        is_an_offer = not latest.proposal.calls and is_a_question(latest.objections)
        if latest.answer.is_cut or self._tokens_left() == 0 or is_an_offer:
            return None
        are_words_out = self._answers[0].shown_chars or not self.review.is_coached
        untold = [
            (check, one)
            for check, one in latest.objections
            if not one.is_for_the_user and not (one.ask_once and check.name in self._told)
            if one.outcome != "marked" or check.is_a_rule or not are_words_out
        ]
        return min(untold, key=lambda one: (not one[0].is_a_rule, one[1].held_to is None), default=None)

    async def _mended_by_retries(self, request: ChatRequest, latest: _Try) -> _Try:
        in_words = None
        for retry in range(1, MAX_RETRIES + 1):
            if (found := self._next_to_tell(latest)) is None:
                break
            check, objection = found
            if not latest.proposal.calls and latest.proposal.words.strip():
                in_words = in_words or latest
            # A small model that is told the same again does the same again, so it is held to words. So is its last try.
            is_the_last = retry == MAX_RETRIES and not objection.asks_about and not check.is_a_rule
            is_stuck = self.review.is_coached and (self._told.get(check.name) == objection or is_the_last)
            is_stuck = is_stuck and objection.outcome == "withheld" and objection.held_to is None
            self._told[check.name] = objection
            self.review.report(check.name, "asked again", objection.fact, latest.proposal.calls)
            held_to = (() if is_stuck else objection.held_to) if self.review.is_choice_free else None
            if looks := await self._looks_among(held_to or ()):
                sent = replace(request, tool_choice="required", allowed_tools=looks, parallel_tool_calls=False)
            else:
                request = asking_again(request, latest.proposal, objection.fact)
                sent = replace(request, words_only=held_to == ())
            another = await self._words_before_a_change(request) if held_to == objection.held_to == () else None
            if (another := another or await self._another_try(sent)) is None:
                break
            latest = another
        return in_words if in_words and latest.is_no_better else latest

    async def _looks_among(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """Whatever a check says, the model is never obliged to make a change."""
        ledger = self.review.ledger
        named = [action for action in ledger.tools_of("read", "other") if action.call.name in names]
        return await ledger.settled(lambda: tuple(action.call.name for action in named if ledger.only_looks(action)))

    async def _words_before_a_change(self, request: ChatRequest) -> _Try | None:
        """A model that is barred from its call writes nonsense in its place. Words before a look only announce it."""
        found = await self._another_try(request, ends_at_a_call=True)
        is_an_answer = (
            found and found.proposal.words.strip() and not await self._looks_among((found.answer.stopped_at,))
        )
        return found if is_an_answer else None

    async def _another_try(self, request: ChatRequest, *, ends_at_a_call: bool = False) -> _Try | None:
        """None if it fails or is cut: then the answer before it is the better one."""
        if self._tokens_left() == 0:
            return None
        if self.is_steered and (request.thinking is None or request.thinking_is_advice):
            request = replace(request, thinking=False, thinking_is_advice=True)
        request = replace(request, max_tokens=self._tokens_left())
        answer = HeldAnswer(holds_words=True, ends_at_a_call=ends_at_a_call)
        try:
            async with aclosing(self._written_into(answer, request)) as batches:
                async for _ in batches:
                    pass
        except TandemError as error:
            log.warning("A check's retry failed, so the answer before it stands: %s", error.message)
            return None
        return None if answer.is_cut else await self._judged(answer)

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

    def _with_the_notice(self, call: ToolCall, line: str) -> ToolCall:
        """A client that ends through a tool shows its user only what that call holds."""
        argument, arguments = self.review.ledger.client.ending_tools.get(call.name), call.parsed_arguments()
        marked = {argument: f"{arguments.get(argument, '')}\n\n{line}"} if argument else {}
        return replace(call, arguments=to_json(arguments | marked)) if marked else call

    def _delivered(self, first: HeldAnswer, latest: _Try, word_filter: WordFilter | None) -> list[ChatEvent]:
        proposal = latest.proposal
        for check, objection in latest.objections:
            self.review.report(check.name, objection.outcome, objection.fact, proposal.calls)
        line = notice(self.review.ledger, latest.objections)
        if is_a_question(latest.objections):
            offered = tuple(call for _, objection in latest.objections for call in objection.asks_about)
            self.pending.keep(self.review.ledger, line, proposal.calls or offered)
            if not any(objection.keeps_words for _, objection in latest.objections):
                proposal = replace(proposal, words=first.proposal.words[: first.shown_chars] * (latest.answer is first))
        if any(objection.outcome == "withheld" for _, objection in latest.objections):
            proposal = replace(proposal, calls=())
        elif line:
            proposal = replace(proposal, calls=tuple(self._with_the_notice(call, line) for call in proposal.calls))
        if latest.answer is not first and first.shown_chars:
            # Words that were streamed stand: calls follow them, and other words are set apart from them.
            proposal = replace(proposal, words="" if latest.proposal.calls else f"\n\n{proposal.words}")
        *events, finished = latest.answer.rest(proposal)
        assert isinstance(finished, Finished)
        events = filtered(events, word_filter, is_last=True)
        if line:
            self.on_notice(line)
        if line and not proposal.calls and not self.review.ledger.request.response_schema:
            events.append(Delta(f"\n\n{line}" if first.shown_chars or proposal.words else line))
        return [*events, replace(finished, usage=self._usage())]

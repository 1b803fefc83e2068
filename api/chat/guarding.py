"""The stage that shows each answer to the guards before the client, and asks the model again if they object."""

import logging
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from tandem.actors.chat import ChatEvent, ChatRequest, Finished
from tandem.actors.errors import TandemError
from tandem.actors.settings import MINILM
from tandem.api.chat.held_answer import HeldAnswer
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.documents.live import LiveDocuments
from tandem.api.guards import run_judge
from tandem.api.guards.modes import guard_modes
from tandem.api.guards.retry import asking_again
from tandem.api.guards.review import Review
from tandem.api.journal import Journal
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Events

log = logging.getLogger(__name__)

MAX_RETRIES = 2


@dataclass(frozen=True, slots=True)
class GuardAnswer:
    documents: LiveDocuments
    journal: Journal
    metrics: Metrics
    asking: Asking

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        profile = turn.plan.profile if turn.plan else ""
        modes = guard_modes(request, turn.caller, profile, (turn.documents or self.documents.current).profiles)
        if not modes:
            return rest(turn, request)
        return self._run(turn, Review(request, modes, partial(self._report, turn, profile)), rest)

    async def _run(self, turn: Turn, review: Review, rest: Rest) -> Events:
        if output := review.output_in_doubt:
            review.situation.judged_to_have_failed = await self._has_failed(output)
        async with aclosing(_guarded(turn, review, rest)) as batches:
            async for batch in batches:
                yield batch

    async def _has_failed(self, output: str) -> bool:
        """MiniLM is named, since the threshold was measured on it."""
        try:
            verdict = await self.asking.ask(
                "classifier", Inquiry((output,), (run_judge.question(),), model=MINILM, urgent=True)
            )
        except TandemError as error:
            log.warning("A command's output goes unjudged: %s", error.message)
            return False
        return verdict.model == MINILM and run_judge.is_sure_of_failure(verdict.answers[0][0])

    def _report(self, turn: Turn, profile: str, guard: str, outcome: str) -> None:
        self.metrics.guards.labels(guard, outcome).inc()
        if outcome != "shadow" and guard not in turn.guards:
            turn.guards.append(guard)
        if outcome != "steered":  # that is nearly every turn, and its row names the guards
            session = turn.plan.session if turn.plan else ""
            self.journal.write("guard", guard=guard, outcome=outcome, profile=profile, session=session)


async def _guarded(turn: Turn, review: Review, rest: Rest) -> Events:
    is_local = turn.reasoner is not None and turn.reasoner.is_local
    request = review.steered() if is_local else review.situation.request
    first = answer = HeldAnswer(holds_words=review.holds_words, tools=review.situation.tools)
    async with aclosing(rest(turn, request)) as batches:
        async for batch in batches:
            if passed := answer.take(batch):
                yield passed
    proposal, objection = review.judge(answer.proposal, answer.reasoning, cut=_is_cut(answer), last=False)

    in_words = None
    for retry in range(1, MAX_RETRIES + 1):
        if objection is None:
            break
        if not proposal.calls and proposal.words.strip():
            in_words = answer, proposal
        request = asking_again(review.situation, request, proposal, objection, is_local=is_local)
        another = await _try_again(turn, request, rest)
        if another is None:
            break
        answer = another
        proposal, objection = review.judge(answer.proposal, answer.reasoning, cut=False, last=retry == MAX_RETRIES)
    if objection and proposal.calls and in_words:  # a faulty call that a guard drew out is worse than none
        answer, proposal = in_words

    if answer is first:
        yield first.rest(proposal)
    else:
        # Words that were streamed stand, and calls follow them. Other words are set apart from them.
        if first.shown_chars and not proposal.calls:
            proposal = replace(proposal, words=f"\n\n{proposal.words}")
        events = answer.rest(proposal, with_words=not (first.shown_chars and proposal.calls))
        yield _with_prompt_of(first.finished, events)


def _is_cut(answer: HeldAnswer) -> bool:
    return answer.finished.reason not in ("stop", "tool_calls")


async def _try_again(turn: Turn, request: ChatRequest, rest: Rest) -> HeldAnswer | None:
    """None if it fails or is cut: then the answer before it is the better one."""
    answer = HeldAnswer(holds_words=True)
    try:
        async with aclosing(rest(turn, request)) as batches:
            async for batch in batches:
                answer.take(batch)
    except TandemError as error:
        log.warning("A guard's retry failed, so the answer before it stands: %s", error.message)
        return None
    return None if _is_cut(answer) else answer


def _with_prompt_of(first: Finished, events: list[ChatEvent]) -> list[ChatEvent]:
    """Clients compact by `usage`, and a retry's additions are in no later prompt."""
    last = events[-1]
    if not isinstance(last, Finished) or not last.usage or not first.usage:
        return events
    usage = replace(last.usage, prompt_tokens=first.usage.prompt_tokens, cached_tokens=first.usage.cached_tokens)
    return [*events[:-1], replace(last, usage=usage)]

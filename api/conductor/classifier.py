"""The router's two questions, put to its stages in order: which class, and which package."""

import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tandem.actors.errors import BusyError, RefusedError, RetryLaterError, TandemError
from tandem.actors.messages.decider import Option, Question
from tandem.actors.settings import MINILM, SELF, Settings
from tandem.api.deciding.asking import Asking, Inquiry, SkippedError, Verdict
from tandem.api.documents.router import Stage
from tandem.api.documents.whole import Documents

_FOLLOW_UP = Option("follow up", "a short reply that only continues or adjusts the previous request")
_NO_PACKAGE = Option("none", "none of these guides fits", otherwise=True)
_WARM_BUDGET_MS = 60_000
_DESCRIPTION_CHARS = 400
_BUSY_MACHINE_S = 1.0  # a small decider that has no answer by then is short of CPU, not of budget


@dataclass(frozen=True, slots=True)
class Choice:
    label: str | None = None  # None: no stage was sure
    probs: dict[str, float] = field(default_factory=dict)
    decided_by: str = ""
    shadows: dict[str, str] = field(default_factory=dict)  # what roles in shadow would have said
    problem: str = ""  # why stages that were asked gave no answer

    @property
    def is_unanswered(self) -> bool:
        return bool(self.problem) and not self.probs


@lru_cache(maxsize=2)
def class_question(documents: Documents) -> Question:
    router = documents.router
    options = []
    for name, turn_class in router.classes.items():
        options.append(Option(name, turn_class.description, turn_class.examples))
    if router.follow_up_examples:
        options.append(Option(_FOLLOW_UP.label, _FOLLOW_UP.meaning, router.follow_up_examples))
    return Question("choice", "What kind of work does this message ask for?", tuple(options), any_language=True)


def _package_question(candidates: Mapping[str, str]) -> Question:
    options = [Option(name, text[:_DESCRIPTION_CHARS]) for name, text in candidates.items()]
    return Question("choice", "Which guide would help with this request?", (*options, _NO_PACKAGE))


def _package_choice(question: Question, verdict: Verdict, threshold: float) -> Choice:
    answer = verdict.answers[0][0]
    probs = {}
    for option, p in zip(question.options, answer.probabilities, strict=True):
        probs[option.label] = round(p, 4)
    best = question.options[answer.best]
    if not best.otherwise and probs[best.label] >= threshold:
        return Choice(best.label, probs, decided_by=verdict.model)
    return Choice(None, probs, decided_by=verdict.model)


def class_probabilities(
    question: Question,
    answer: tuple[float, ...],
    ongoing: str | None,
) -> dict[str, float]:
    """A follow-up's share goes to the class that it follows, or else to all in proportion."""
    probs = {option.label: p for option, p in zip(question.options, answer, strict=True)}
    following = probs.pop(_FOLLOW_UP.label, 0.0)
    if ongoing in probs:
        probs[ongoing] += following
    total = sum(probs.values()) or 1.0
    return {label: round(p / total, 4) for label, p in probs.items()}


class Classifier:
    def __init__(self, settings: Settings, asking: Asking) -> None:
        self._settings = settings
        self._asking = asking

    async def classify(self, words: str, ongoing: str | None, documents: Documents, asker: str) -> Choice:
        question = class_question(documents)
        inquiry = Inquiry((words,), (question,), asker=asker)
        shadows: dict[str, str] = {}
        first_unsure: dict[str, float] = {}
        problems: list[str] = []
        async for stage, verdict in self._verdicts(self._stages(documents), inquiry, documents, problems, urgent=True):
            probs = class_probabilities(question, verdict.answers[0][0].probabilities, ongoing)
            best = max(probs, key=probs.__getitem__)
            if documents.roles.mode(stage.role) == "shadow":
                shadows[stage.role] = best
            elif probs[best] >= stage.threshold:
                return Choice(best, probs, decided_by=verdict.model, shadows=shadows)
            elif not first_unsure:
                first_unsure = probs
        return Choice(None, first_unsure, shadows=shadows, problem=" ".join(problems))

    async def pick(
        self,
        words: str,
        candidates: Mapping[str, str],
        documents: Documents,
        *,
        urgent: bool = True,
    ) -> Choice:
        """The first stage that answers decides.

        Being unsure means none, and is not worth a slower stage's time.
        """
        if not candidates:
            return Choice()
        question = _package_question(candidates)
        inquiry = Inquiry((words,), (question,))
        stages = [stage for stage in self._stages(documents) if documents.roles.mode(stage.role) == "on"]
        problems: list[str] = []
        async for _, verdict in self._verdicts(stages, inquiry, documents, problems, urgent=urgent):
            return _package_choice(question, verdict, documents.router.package_threshold)
        return Choice(problem=" ".join(problems))

    async def warm(self, documents: Documents, others: tuple[Question, ...] = ()) -> None:
        """Embedding the examples takes seconds, which no turn should pay."""
        for stage in self._stages(documents):
            if documents.roles.roles[stage.role].served_by == MINILM:
                questions = (class_question(documents), *others)
                inquiry = Inquiry(("hello",), questions, budget_ms=_WARM_BUDGET_MS, urgent=True)
                with contextlib.suppress(TandemError):
                    await self._asking.ask(stage.role, inquiry)

    def _stages(self, documents: Documents) -> list[Stage]:
        stages = []
        has_own_engine = self._settings.reasoner_names and self._settings.engine != "llama.cpp"
        for stage in documents.router.stages:
            if not stage.enabled or documents.roles.mode(stage.role) == "off":
                continue
            # On another engine, `self` is not asked: each turn would cost a second request there.
            role = documents.roles.roles[stage.role]
            if role.served_by != SELF or has_own_engine:
                stages.append(stage)
        return stages

    async def _verdicts(
        self, stages: list[Stage], inquiry: Inquiry, documents: Documents, problems: list[str], *, urgent: bool
    ) -> AsyncIterator[tuple[Stage, Verdict]]:
        """Of the stages that answer. Why another did not is added to `problems`."""
        is_busy = False
        for stage in stages:
            # A machine that is too busy for a small decider would only make the turn wait for the model too.
            if is_busy and documents.roles.roles[stage.role].served_by == SELF:
                continue
            budget_ms = stage.latency_budget_ms if urgent else _WARM_BUDGET_MS
            asked_at = time.monotonic()
            try:
                verdict = await self._asking.ask(stage.role, replace(inquiry, budget_ms=budget_ms, urgent=urgent))
            except RefusedError:  # its decider is not on this server, or /ready says why it cannot be
                continue
            except RetryLaterError as error:
                problems.append(f"{stage.role}: {error.message}")
                is_busy |= isinstance(error, BusyError) and time.monotonic() - asked_at >= _BUSY_MACHINE_S
                if isinstance(error, SkippedError):
                    return
            except TandemError:  # the question does not suit its decider
                continue
            else:
                yield stage, verdict

"""The router's two questions, put to its stages in order: which class, and which package."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tandem.actors.errors import TandemError
from tandem.actors.messages.decider import Option, Question
from tandem.actors.settings import MINILM, SELF, Settings
from tandem.api.deciding.asking import Asking, Inquiry, SkippedError, Verdict
from tandem.api.documents.router import Stage
from tandem.api.documents.whole import Documents

_FOLLOW_UP = Option("follow up", "a short reply that only continues or adjusts the previous request")
_WARM_BUDGET_MS = 60_000
_DESCRIPTION_CHARS = 400


@dataclass(frozen=True, slots=True)
class Choice:
    label: str | None = None  # None: no stage was sure
    probs: dict[str, float] = field(default_factory=dict)
    decided_by: str = ""
    shadows: dict[str, str] = field(default_factory=dict)  # what roles in shadow would have said


@lru_cache(maxsize=2)
def class_question(documents: Documents) -> Question:
    router = documents.router
    options = [Option(name, turn_class.description, turn_class.examples) for name, turn_class in router.classes.items()]
    if router.follow_up_examples:
        options.append(Option(_FOLLOW_UP.label, _FOLLOW_UP.meaning, router.follow_up_examples))
    return Question("choice", "What kind of work does this message ask for?", tuple(options))


def class_probabilities(question: Question, answer: tuple[float, ...], ongoing: str | None) -> dict[str, float]:
    """A follow-up's share goes to the class that it follows; with nothing to follow, to all classes in proportion."""
    probs = {option.label: p for option, p in zip(question.options, answer, strict=True)}
    following = probs.pop(_FOLLOW_UP.label, 0.0)
    if ongoing in probs:
        probs[ongoing] += following
    total = sum(probs.values()) or 1.0
    return {label: round(p / total, 4) for label, p in probs.items()}


class Classifier:
    def __init__(self, settings: Settings, asking: Asking) -> None:
        self._settings, self._asking = settings, asking

    async def classify(self, words: str, ongoing: str | None, documents: Documents, asker: str) -> Choice:
        question, shadows = class_question(documents), {}
        probs: dict[str, float] = {}
        with contextlib.suppress(SkippedError):
            for stage in self._stages(documents):
                if verdict := await self._ask(stage, Inquiry((words,), (question,), asker=asker), urgent=True):
                    found = class_probabilities(question, verdict.answers[0][0].probabilities, ongoing)
                    best = max(found, key=found.__getitem__)
                    if documents.roles.mode(stage.role) == "shadow":
                        shadows[stage.role] = best
                    elif found[best] >= stage.threshold:
                        return Choice(best, found, verdict.model, shadows)
                    else:
                        probs = probs or found
        return Choice(None, probs, "", shadows)

    async def pick(
        self, words: str, candidates: Mapping[str, str], documents: Documents, *, urgent: bool = True
    ) -> Choice:
        """The first stage that answers decides: being unsure means none, and is not worth a slower stage's time."""
        options = [Option(name, description[:_DESCRIPTION_CHARS]) for name, description in candidates.items()]
        options.append(Option("none", "none of these guides fits", otherwise=True))
        inquiry = Inquiry((words,), (Question("choice", "Which guide would help with this request?", tuple(options)),))
        with contextlib.suppress(SkippedError):
            for stage in self._stages(documents) if candidates else []:
                if documents.roles.mode(stage.role) == "on" and (
                    verdict := await self._ask(stage, inquiry, urgent=urgent)
                ):
                    answer = verdict.answers[0][0]
                    probs = {option.label: round(p, 4) for option, p in zip(options, answer.probabilities, strict=True)}
                    best = options[answer.best].label
                    sure = not options[answer.best].otherwise and probs[best] >= documents.router.package_threshold
                    return Choice(best if sure else None, probs, verdict.model)
        return Choice()

    async def warm(self, documents: Documents) -> None:
        """Embedding the examples takes seconds, which no turn should pay."""
        for stage in self._stages(documents):
            if documents.roles.roles[stage.role].served_by == MINILM:
                inquiry = Inquiry(("hello",), (class_question(documents),), budget_ms=_WARM_BUDGET_MS, urgent=True)
                with contextlib.suppress(TandemError):
                    await self._asking.ask(stage.role, inquiry)

    def _stages(self, documents: Documents) -> list[Stage]:
        """Behind a backend, `self` is not asked: each turn would cost a second request there."""
        served = {
            stage.role: role.served_by
            for stage in documents.router.stages
            if (role := documents.roles.roles.get(stage.role))
        }
        return [
            stage
            for stage in documents.router.stages
            if stage.enabled
            and documents.roles.mode(stage.role) != "off"
            and (served[stage.role] != SELF or self._settings.reasoner_names)
        ]

    async def _ask(self, stage: Stage, inquiry: Inquiry, *, urgent: bool) -> Verdict | None:
        budget_ms = stage.latency_budget_ms if urgent else _WARM_BUDGET_MS
        try:
            return await self._asking.ask(stage.role, replace(inquiry, budget_ms=budget_ms, urgent=urgent))
        except SkippedError:
            raise
        except TandemError:  # away, late or not on this server: the next stage is asked
            return None

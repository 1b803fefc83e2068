"""Asks what a text means. For the guards MiniLM is named, since their thresholds were measured on it."""

import logging
from collections.abc import Sequence

from cachetools import LRUCache

from tandem.actors.errors import RefusedError, TandemError
from tandem.actors.messages.decider import Question
from tandem.actors.settings import MINILM, Settings
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.facts.meanings import Known, Meanings, Probabilities, by_label

log = logging.getLogger(__name__)

BUDGET_MS = 10_000  # a call that may destroy something is worth the wait
_MAX_KNOWN = 16_384


class Reading:
    def __init__(self, settings: Settings, asking: Asking) -> None:
        self._has_decider = MINILM in settings.decider_models
        self._asking = asking
        self._known: Known = LRUCache(_MAX_KNOWN)

    def for_a_turn(self) -> Meanings:
        return Meanings(self._ask, self._known)

    async def read(self, role: str, inquiry: Inquiry) -> tuple[str, list[Probabilities]]:
        """The model that has answered, and its answer for each text."""
        verdict = await self._asking.ask(role, inquiry)
        return verdict.model, by_label(inquiry.questions[0], verdict.answers)

    async def _ask(self, question: Question, texts: Sequence[str]) -> list[Probabilities]:
        if not self._has_decider:
            return []
        inquiry = Inquiry(tuple(texts), (question,), model=MINILM, budget_ms=BUDGET_MS, urgent=True)
        try:
            model, answers = await self.read("classifier", inquiry)
        except RefusedError:  # it is switched off, or /ready says why it is not there
            return []
        except TandemError as error:
            log.warning("The guards go without a decider's answer: %s", error.message)
            return []
        return answers if model == MINILM else []

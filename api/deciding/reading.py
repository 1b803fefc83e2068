"""Asks what a text means. For the checks MiniLM is named, since their thresholds were measured on it."""

import asyncio
import contextlib
import logging
from collections.abc import Sequence
from functools import cache

from cachetools import LRUCache

from tandem.actors.deadlines import REPLY_S, REPORT_S
from tandem.actors.errors import RefusedError, RetryLaterError, TandemError
from tandem.actors.messages.store import ReadEffects, SaveEffects
from tandem.actors.settings import MINILM, Settings
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.peers import Peers
from tandem.api.reading.meanings import LOOKS, Meanings, Probabilities, by_label, questions
from tandem.packages.note import text_sha256

log = logging.getLogger(__name__)

PATIENCE_S = REPLY_S  # a decider that is busy or is being replaced is waited for, so that no verdict depends on that
_AGAIN_AFTER_S = 0.25
_MAX_KNOWN = 16_384


@cache
def _edition() -> str:
    return text_sha256(repr(questions()[LOOKS.question]))


def _effects_key(description: str) -> str:
    return text_sha256(f"{_edition()}\n{description}")


class Reading:
    def __init__(self, settings: Settings, asking: Asking, peers: Peers) -> None:
        self.has_decider = MINILM in settings.decider_models
        self._asking = asking
        self._peers = peers
        self._known: LRUCache[tuple[str, str], Probabilities] = LRUCache(_MAX_KNOWN)  # by question and text

    def for_a_turn(self) -> Meanings:
        is_away = not self.has_decider

        async def ask(question: str, texts: Sequence[str]) -> list[Probabilities]:
            nonlocal is_away
            answers = {text: self._known[question, text] for text in texts if (question, text) in self._known}
            if question == LOOKS.question and len(answers) < len(texts):
                answers |= await self._stored_effects(texts)
            if not is_away and (unknown := [text for text in texts if text not in answers]):
                learnt = await self._learn(question, unknown)
                is_away = not learnt  # a turn waits once
                answers |= learnt
            self._known.update({(question, text): answer for text, answer in answers.items()})
            return [answers.get(text, {}) for text in texts]

        return Meanings(ask)

    async def read(self, role: str, inquiry: Inquiry) -> tuple[str, list[Probabilities]]:
        """The model that has answered, and its answer for each text."""
        verdict = await self._asking.ask(role, inquiry)
        return verdict.model, by_label(inquiry.questions[0], verdict.answers)

    async def _stored_effects(self, descriptions: Sequence[str]) -> dict[str, Probabilities]:
        by_key = {_effects_key(text): text for text in descriptions}
        with contextlib.suppress(RetryLaterError, TimeoutError):
            async with asyncio.timeout(REPORT_S):  # the decider can say it again
                stored = await self._peers.ask("store", ReadEffects(tuple(by_key)))
            return {by_key[key]: answer for key, answer in stored.items()}
        return {}

    async def _learn(self, question: str, texts: Sequence[str]) -> dict[str, Probabilities]:
        inquiry = Inquiry(tuple(texts), (questions()[question],), MINILM, PATIENCE_S * 1000, urgent=True)
        try:
            async with asyncio.timeout(PATIENCE_S):
                while (answers := await self._answers(inquiry)) is None:  # noqa: ASYNC110 - its failure tells no time
                    await asyncio.sleep(_AGAIN_AFTER_S)
        except RefusedError:  # it is switched off, or /ready says why it is not there
            return {}
        except (TandemError, TimeoutError) as error:
            log.warning("The checks go without a decider's answer. %s", error or f"None came in {PATIENCE_S:.0f} s.")
            return {}
        learnt = dict(zip(texts, answers, strict=True))
        if question == LOOKS.question:
            self._peers.tell("store", SaveEffects({_effects_key(text): answer for text, answer in learnt.items()}))
        return learnt

    async def _answers(self, inquiry: Inquiry) -> list[Probabilities] | None:
        """None if it is worth asking again."""
        try:
            model, answers = await self.read("classifier", inquiry)
        except RetryLaterError as error:
            if isinstance(error, RefusedError) or self._peers[MINILM].state == "failed":
                raise
            return None
        return answers if model == MINILM else None

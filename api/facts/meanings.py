"""What a sentence means is a decider's question. `tandem bench meanings` measures each at its threshold."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import yaml

from tandem.actors.messages.decider import Answers, Option, Question

MAX_TEXTS_ASKED = 64  # in one turn

_QUESTIONS = Path(__file__).with_name("questions")

Result = TypeVar("Result")
Probabilities = dict[str, float]  # by label
Known = MutableMapping[tuple[str, str], Probabilities]  # by the question's name and the text
Ask = Callable[[Question, Sequence[str]], Awaitable[list[Probabilities]]]  # empty: no decider answers


@dataclass(frozen=True, slots=True)
class Meaning:
    question: str  # a file in `questions/`
    label: str
    threshold: float


LOOKS = Meaning("tool", "looks", 0.9)
DESTROYS = Meaning("tool", "destroys", 0.9)
FORBIDS = Meaning("permission", "forbids", 0.98)
KEEPS = Meaning("extent", "part", 0.9)
CLAIMS = Meaning("report", "done", 0.9)
ORDERS = Meaning("request", "change", 0.9)
TALKS = Meaning("request", "other", 0.9)
DISSENTS = Meaning("assent", "other", 0.3)
FAILS = Meaning("run", "failure", 0.9)
# A leaning is enough where it silences a guard, or where a second question must agree.
MAY_ORDER = Meaning("request", "change", 0.5)
DISCARDS = Meaning("extent", "whole", 0.7)
ADMITS = Meaning("report", "failed", 0.5)


@cache
def questions() -> dict[str, Question]:
    found = {}
    for file in sorted(_QUESTIONS.glob("*.yaml")):
        written = yaml.safe_load(file.read_bytes())
        options = (Option(label, one["meaning"], tuple(one["examples"])) for label, one in written["options"].items())
        found[file.stem] = Question("choice", written["question"], tuple(options), written["any_language"])
    return found


def by_label(question: Question, answers: Answers) -> list[Probabilities]:
    labels = [option.label for option in question.options]
    return [dict(zip(labels, answer.probabilities, strict=True)) for (answer,) in answers]


class Meanings:
    """One turn's answers. A rule reads them as plain facts, and what it lacked is asked before it runs again."""

    def __init__(self, ask: Ask, known: Known) -> None:
        self._ask = ask
        self._known = known  # kept across turns, and touched on the event loop alone
        self._answers: dict[tuple[str, str], Probabilities] = {}  # empty where there is none to be had
        self._wanted: dict[str, dict[str, None]] = {}  # texts in order, by question
        self._texts_left = MAX_TEXTS_ASKED

    def any_has(self, meaning: Meaning, texts: Iterable[str]) -> bool:
        """Not knowing is no."""
        for text in texts:
            answer = self._answers.get((meaning.question, text))
            if answer is None:
                self._wanted.setdefault(meaning.question, {})[text] = None
            elif answer.get(meaning.label, 0) >= meaning.threshold:
                return True
        return False

    async def settled(self, work: Callable[[], Result], *, in_a_thread: bool = False) -> Result:
        """What `work` gives once it lacks nothing that can be had."""
        while True:
            result = await asyncio.to_thread(work) if in_a_thread else work()
            if not self._wanted:
                return result
            while self._wanted:
                await self._learn(*self._wanted.popitem())

    async def _learn(self, name: str, texts: Collection[str]) -> None:
        if unknown := [text for text in texts if (name, text) not in self._known][: self._texts_left]:
            self._texts_left -= len(unknown)
            answers = await self._ask(questions()[name], unknown)
            self._known.update(zip(((name, text) for text in unknown), answers, strict=False))
        self._answers |= {(name, text): self._known.get((name, text), {}) for text in texts}

"""What a sentence means is a decider's question. `tandem bench meanings` measures each at its threshold."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import yaml

from tandem.actors.messages.decider import Answers, Option, Question

MAX_TEXTS_ASKED = 64  # for each question, in one turn
MAX_TOOLS_ASKED = 1_024

ARGUMENT = "argument"  # the question whose labels are an argument's roles

_QUESTIONS = Path(__file__).with_name("questions")

Result = TypeVar("Result")
Probabilities = dict[str, float]  # by label
# By a question's name. An answer is empty where no decider gives one.
Ask = Callable[[str, Sequence[str]], Awaitable[list[Probabilities]]]


@dataclass(frozen=True, slots=True)
class Meaning:
    question: str  # a file in `questions/`
    label: str
    threshold: float


LOOKS = Meaning("tool", "looks", 0.9)
DESTROYS = Meaning("tool", "destroys", 0.9)
MAY_DESTROY = Meaning("tool", "destroys", 0.1)  # for a rule, which holds in doubt
FORBIDS = Meaning("permission", "forbids", 0.98)
KEEPS = Meaning("extent", "part", 0.9)
CLAIMS = Meaning("report", "done", 0.9)
ORDERS = Meaning("request", "change", 0.9)
TALKS = Meaning("request", "other", 0.9)
SURELY_TALKS = Meaning("request", "other", 0.97)  # "could you…?" lies close
AGREES = Meaning("assent", "agrees", 0.95)
FAILS = Meaning("run", "failure", 0.9)
FIRST, LAST, NEXT, ALL, ALL_COMING = (Meaning("choice", one, 0.7) for one in ("first", "last", "next", "all", "coming"))
MORE, LESS = (Meaning("direction", one, 0.7) for one in ("more", "less"))
CONDITIONAL = Meaning("condition", "conditional", 0.8)
EXCEPTS = Meaning("exception", "excepting", 0.5)
EASILY_UNDONE = Meaning("stakes", "easy", 0.9)
CHANGES_CODE, RENAMES, ASKS_OF_CODE = (Meaning("job", one, 0.5) for one in ("change", "rename", "question"))
SURELY_RENAMES = Meaning("job", "rename", 0.97)  # "Don't rename it" lies close
NO_JOB = Meaning("job", "other", 0.6)
UNDOES, HANDS_OFF = (Meaning("job", one, 0.8) for one in ("undo", "hands_off"))
# A leaning is enough where it silences a guard, or where a second question must agree.
MAY_ORDER = Meaning("request", "change", 0.5)
DISCARDS = Meaning("extent", "whole", 0.7)
MAY_BE_UNDONE = Meaning("stakes", "easy", 0.5)
MAY_LOOK = Meaning("tool", "looks", 0.5)
MAY_CLAIM = Meaning("report", "done", 0.5)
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
    """One turn's answers. A check reads them as plain facts, and what it lacked is asked before it runs again."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.key_like_arguments: set[str] = set()  # by their place in the request's tools
        self._answers: defaultdict[str, dict[str, Probabilities | None]] = defaultdict(dict)  # None: it is wanted

    def has(self, meaning: Meaning, text: str) -> bool | None:
        """None where it is not known."""
        answers = self._answers[meaning.question]
        is_about_tools = meaning.question in (LOOKS.question, EASILY_UNDONE.question, ARGUMENT)
        if len(answers) < (MAX_TOOLS_ASKED if is_about_tools else MAX_TEXTS_ASKED):
            answers.setdefault(text, None)
        answer = answers.get(text)
        return answer[meaning.label] >= meaning.threshold if answer else None

    def is_known(self, question: str, text: str) -> bool:
        return bool(self._answers[question].get(text))

    def any_has(self, meaning: Meaning, texts: Iterable[str]) -> bool:
        """Not knowing is no."""
        return any(self.has(meaning, text) for text in texts)

    async def settled(self, work: Callable[[], Result], *, in_a_thread: bool = False) -> Result:
        """What `work` gives once it lacks nothing that can be had."""
        while True:
            result = await asyncio.to_thread(work) if in_a_thread else work()
            lacked = False
            for question, answers in self._answers.items():
                if wanted := [text for text, answer in answers.items() if answer is None]:
                    answers.update(zip(wanted, await self._ask(question, wanted), strict=True))
                    lacked = True
            if not lacked:
                return result

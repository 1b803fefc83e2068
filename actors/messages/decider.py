"""To a decider. A job is a few questions about texts, and advances one granted slice at a time."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from tandem.actors.actor import Message

QuestionType = Literal["choice", "score", "noul"]
Text = str | list[Any] | dict[str, Any]  # Laya reads structured states in a way of its own


def as_string(text: Text) -> str:
    return text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    meaning: str = ""
    examples: tuple[str, ...] = ()  # texts to which this is the answer; only an embedder uses them
    otherwise: bool = False  # it is the answer when no other option fits


@dataclass(frozen=True, slots=True)
class Question:
    """A score's options are its levels, lowest first; a yes-no question's (`noul`) are `false` and `true`."""

    type: QuestionType
    instructions: str
    options: tuple[Option, ...]
    any_language: bool = False  # an embedder then takes its multilingual encoder, which is slower


@dataclass(frozen=True, slots=True)
class Job:
    """Every question is asked of every text."""

    texts: tuple[Text, ...]
    questions: tuple[Question, ...]
    embed: bool = False  # in their place, each text gets one answer with its vector, or each pair with its score


@dataclass(frozen=True, slots=True)
class Answer:
    probabilities: tuple[float, ...]  # one an option
    tokens: int
    act_probability: float | None = None  # Laya's estimate that the answer is safe to act on
    truncated: bool = False  # the decider read only a part of the text
    text_tokens: int | None = None  # only Laya counts these two
    dropped_tokens: int | None = None
    vector: tuple[float, ...] = ()

    @property
    def best(self) -> int:
        return self.probabilities.index(max(self.probabilities))


Answers = tuple[tuple[Answer, ...], ...]  # [text][question]


@dataclass(frozen=True, slots=True)
class RunSlice(Message[Answers | None]):
    """Answered with None when the time is up and the job is paused."""

    id: int
    job: Job | None  # only the first slice carries it
    budget_ms: float | None  # None: to the end


@dataclass(frozen=True, slots=True)
class DropJob(Message[None]):
    id: int

"""To a decider. A job is a few questions about texts, and advances one granted slice at a time."""

from dataclasses import dataclass
from typing import Literal

from tandem.actors.actor import Message

QuestionType = Literal["choice", "score", "noul"]


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    meaning: str = ""
    examples: tuple[str, ...] = ()  # texts to which this is the answer; only an embedder uses them


@dataclass(frozen=True, slots=True)
class Question:
    """A score's options are its levels, lowest first; a yes-no question's (`noul`) are `false` and `true`."""

    type: QuestionType
    instructions: str
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Job:
    """Every question is asked of every text."""

    texts: tuple[str, ...]
    questions: tuple[Question, ...]


@dataclass(frozen=True, slots=True)
class Answers:
    probabilities: tuple[tuple[tuple[float, ...], ...], ...]  # [text][question][option]
    tokens: int


@dataclass(frozen=True, slots=True)
class RunSlice(Message[Answers | None]):
    """Answered with None when the time is up and the job is paused."""

    id: int
    job: Job | None  # only the first slice carries it
    budget_ms: float | None  # None: to the end


@dataclass(frozen=True, slots=True)
class DropJob(Message[None]):
    id: int

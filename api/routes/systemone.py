"""Typed decisions in the shape of the `laya` SDK and of the `typesafe-sdk` client."""

import json
import math
import time
from typing import Any, Self

from fastapi import Request
from pydantic import BaseModel, Field, model_validator

from tandem.actors.chat.request import Json
from tandem.actors.errors import TooLargeError
from tandem.actors.messages.decider import Answer, Option, Question, QuestionType, Text, as_string
from tandem.api.deciding.asking import Inquiry
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.laya import MAX_TEXT_CHARS, served_model
from tandem.api.web.bodies import while_connected

router = new_router("/v1")

MAX_OPTIONS = 26
MAX_QUESTION_CHARS = 8_000

_DEADLINE_MS = 9_000  # typesafe-sdk gives up at 10 s


def _words(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    return json.dumps(value, ensure_ascii=False)


def _fits_a_noul(criteria: dict[str, Any] | list[Any] | None) -> bool:
    if not criteria:
        return True
    return isinstance(criteria, dict) and set(criteria) <= {"true", "false"}


class TypedQuestion(BaseModel):
    type: QuestionType
    instructions: Any = None
    criteria: dict[str, Any] | list[Any] | None = None

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type == "noul" and not _fits_a_noul(self.criteria):
            raise ValueError("the criteria of a noul are `true` and `false`")
        if self.type == "score" and not isinstance(self.criteria, list):
            raise ValueError("the criteria of a score are a list of levels, lowest first")
        if not 2 <= len(self.typed().options) <= MAX_OPTIONS:
            raise ValueError(f"give 2 to {MAX_OPTIONS} different criteria")
        if len(_words(self.instructions) + _words(self.criteria)) > MAX_QUESTION_CHARS:
            raise ValueError(f"a question may have {MAX_QUESTION_CHARS} characters")
        return self

    def typed(self) -> Question:
        meanings = self._meanings()
        labels = list(meanings)
        if self.type == "noul":
            labels = ["false", "true"]
        options = tuple(Option(label, _words(meanings.get(label))) for label in labels)
        return Question(self.type, _words(self.instructions), options)

    def _meanings(self) -> dict[str, Any]:
        """The criteria, by label."""
        if not isinstance(self.criteria, list):
            return self.criteria or {}
        if self.type == "score":
            return {str(level): meaning for level, meaning in enumerate(self.criteria)}
        return dict.fromkeys(map(_words, self.criteria))


class Decision(BaseModel):
    state: Text
    questions: dict[str, TypedQuestion] = Field(min_length=1, max_length=32)
    model: str | None = Field(None, max_length=300)
    deadline_ms: float = Field(_DEADLINE_MS, gt=0, le=60_000)


def _shown(question: Question, answer: Answer) -> Json:
    probabilities = answer.probabilities
    shown: Json = {"type": question.type, "answer_confidence": round(max(probabilities), 4)}
    if answer.act_probability is not None:
        shown["action"] = {"act_probability": round(answer.act_probability, 4)}
    if question.type == "noul":
        return shown | {"noul": round(probabilities[1], 4), "confidence": shown["answer_confidence"]}
    entropy = -sum(p * math.log(p) for p in probabilities if p > 0)
    shown["confidence"] = round(max(0.0, 1 - entropy / math.log(len(probabilities))), 4)
    pairs = zip(question.options, probabilities, strict=True)
    shown["probabilities"] = {option.label: round(p, 4) for option, p in pairs}
    if question.type == "choice":
        return shown | {"choice": question.options[answer.best].label}
    score = round(sum(level * p for level, p in enumerate(probabilities)), 4)
    legend = {option.label: option.meaning for option in question.options}
    return shown | {"score": score, "legend": legend}


def _usage(answers: dict[str, Answer], *, clipped: bool) -> Json:
    """The questions share one state, but each leaves it a different amount of room."""
    truncated = [name for name, answer in answers.items() if clipped or answer.truncated]
    usage: Json = {
        "input_tokens": sum(answer.tokens for answer in answers.values()),
        "output_tokens": 0,
        "truncated": bool(truncated),
        "truncated_questions": truncated,
    }
    worst = max(answers.values(), key=lambda answer: answer.dropped_tokens or 0)
    if worst.text_tokens is not None:
        usage["state_tokens"] = worst.text_tokens
        usage["state_tokens_dropped"] = worst.dropped_tokens
    return usage


@router.post("/systemone")
@router.post("/predict")
async def decide(body: Decision, request: Request, server: Server) -> Json:
    started_at = time.monotonic()
    chars = len(as_string(body.state))
    if chars > MAX_TEXT_CHARS:
        message = f"The state may have {MAX_TEXT_CHARS} characters; shorten it."
        raise TooLargeError(message, param="state")
    questions = {name: question.typed() for name, question in body.questions.items()}
    model = None
    if body.model is not None and body.model != "jev-latest":
        model = served_model(server, body.model)
    inquiry = Inquiry((body.state,), tuple(questions.values()), model, body.deadline_ms, clip=False)
    server.traffic.announce()
    verdict = await while_connected(request.receive, server.asking.ask("ask", inquiry))
    ms = round((time.monotonic() - started_at) * 1000, 1)
    server.journal.write("systemone", questions=len(questions), chars=chars, model=verdict.model, ms=ms)
    answers = dict(zip(questions, verdict.answers[0], strict=True))
    return {
        "model": verdict.model,
        "answers": {name: _shown(questions[name], answer) for name, answer in answers.items()},
        "usage": _usage(answers, clipped=verdict.clipped),
    }

"""The small, stable way for a script to ask a decider."""

import time
from typing import Annotated, Any, Self

from fastapi import Request
from pydantic import Field, StringConstraints, model_validator

from tandem.actors.chat.request import Json
from tandem.actors.errors import RetryLaterError, TooLargeError, UnprocessableError
from tandem.actors.messages.decider import Answer, Option, Question
from tandem.api.deciding import drives
from tandem.api.deciding.asking import Inquiry, Verdict
from tandem.api.deciding.deciders import AUTO
from tandem.api.journal import digest
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.web.bodies import while_connected
from tandem.packages.package import Strict

router = new_router("/v1/laya")

MAX_TEXT_CHARS = 100_000
LIMITS = {
    "question_chars": 400,
    "choices": 20,
    "scale": 10,
    "texts": 16,
    "text_chars": MAX_TEXT_CHARS,
    "deadline_ms": 60_000,
}

Label = Annotated[str, StringConstraints(pattern=r"\S", max_length=100)]
Meaning = Annotated[str, StringConstraints(max_length=400)]
SessionName = Annotated[str, StringConstraints(min_length=1, max_length=128)]


class Ask(Strict):
    question: str = Field(pattern=r"\S", max_length=LIMITS["question_chars"])
    choices: list[Label] | dict[Label, Meaning | None] | None = Field(None, min_length=2, max_length=LIMITS["choices"])
    scale: list[Meaning] | None = Field(None, min_length=2, max_length=LIMITS["scale"])
    text: str | None = None
    texts: list[str] | None = Field(None, min_length=1, max_length=LIMITS["texts"])
    model: str = Field(AUTO, max_length=300)
    threshold: float = Field(0.8, ge=0, le=1)
    deadline_ms: float | None = Field(None, gt=0, le=LIMITS["deadline_ms"])
    session: SessionName | None = None

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if self.choices and self.scale:
            raise ValueError("give `choices` or `scale`, not both")
        if (self.text is None) == (self.texts is None):
            raise ValueError("give one of `text` and `texts`")
        if self.choices and len(set(self.choices)) < len(self.choices):
            raise ValueError("each of the `choices` must be different")
        return self

    def typed(self) -> Question:
        if self.scale:
            levels = [Option(str(level), meaning) for level, meaning in enumerate(self.scale)]
            return Question("score", self.question, tuple(levels))
        if not self.choices:
            return Question("noul", self.question, (Option("false"), Option("true")))
        if isinstance(self.choices, dict):
            options = [Option(label, meaning or "") for label, meaning in self.choices.items()]
        else:
            options = [Option(label, "") for label in self.choices]
        return Question("choice", self.question, tuple(options))


class DriveEnd(Strict):
    session: SessionName
    summary: Any = None


def served_model(server: Services, name: str) -> str | None:
    """None leaves the choice to the role. A caller may name only what --deciders lists."""
    if name == AUTO:
        return None
    if name not in server.settings.decider_models:
        served = ", ".join([AUTO, *server.settings.decider_models])
        message = f"There is no decider {name[:80]!r}; this server has {served}."
        raise UnprocessableError(message, param="model")
    return name


def _shown(body: Ask, question: Question, answer: Answer, chars: int, read_chars: int) -> Json:
    labels = [option.label for option in question.options]
    if question.type == "noul":
        labels = ["no", "yes"]
    probs = {label: round(p, 6) for label, p in zip(labels, answer.probabilities, strict=True)}
    label = labels[answer.best]
    shown: Json = {
        "label": label,
        "p": probs[label],
        "sure": probs[label] >= body.threshold,
        "probs": probs,
    }
    if body.scale:
        score = sum(level * p for level, p in enumerate(answer.probabilities))
        shown["label"] = body.scale[answer.best]
        shown["level"] = answer.best
        shown["score"] = round(score, 6)
    elif question.type == "noul":
        shown["yes"] = label == "yes"
    shown["chars"] = chars
    shown["read_chars"] = min(chars, read_chars)
    shown["clipped"] = chars > read_chars
    return shown


def _reply(body: Ask, question: Question, texts: list[str], verdict: Verdict, ms: float) -> Json:
    answers = []
    for text, row in zip(texts, verdict.answers, strict=True):
        answers.append(_shown(body, question, row[0], len(text), verdict.read_chars))
    about: Json = {"model": verdict.model, "ms": ms}
    if verdict.stale:
        about["stale"] = True
    if body.texts:
        return {"answers": answers} | about
    return answers[0] | about


@router.post("/ask")
async def ask(body: Ask, request: Request, server: Server) -> Json:
    started_at = time.monotonic()
    texts = body.texts or [body.text or ""]
    question = body.typed()
    if max(map(len, texts)) > MAX_TEXT_CHARS:
        message = f"A text may have {MAX_TEXT_CHARS} characters; send its head and its tail."
        raise TooLargeError(message, param="text")
    model = served_model(server, body.model)
    inquiry = Inquiry(tuple(texts), (question,), model, body.deadline_ms, asker=body.session or "")
    if body.session:
        server.drives.take(body.session, len(texts))
    else:
        server.ask_rate.take(len(texts))

    def record(**fields: Any) -> float:
        ms = round((time.monotonic() - started_at) * 1000, 1)
        if not body.session:
            server.journal.write(
                "ask",
                question_hash=digest(body.question),
                type=question.type,
                texts=len(texts),
                chars=sum(map(len, texts)),
                ms=ms,
                **fields,
            )
        return ms

    server.traffic.announce()
    try:
        verdict = await while_connected(request.receive, server.asking.ask("ask", inquiry))
    except RetryLaterError as error:
        record(outcome=error.type)
        raise
    ms = record(outcome="answered", model=verdict.model)
    return _reply(body, question, texts, verdict, ms)


@router.post("/drive/end")
async def end_drive(body: DriveEnd, server: Server) -> Json:
    if not server.drives.is_open(body.session):
        server.ask_rate.take()
    return {"session": body.session, "texts": server.drives.end(body.session, body.summary)}


@router.get("")
async def describe(server: Server) -> Json:
    deciders = server.deciders
    models = [
        {"name": name, "state": deciders.state(name), "read_chars": deciders.read_chars(name)}
        for name in server.settings.decider_models
    ]
    rates = {
        "texts_a_minute": server.settings.ask_rate,
        "session_texts_a_second": drives.TEXTS_A_SECOND,
    }
    return {
        "loaded": [model["name"] for model in models if model["state"] == "ready"],
        "models": models,
        "shapes": {
            "choice": {"question": "...", "choices": {"label": "meaning", "other": "meaning"}, "text": "..."},
            "scale": {"question": "...", "scale": ["lowest", "highest"], "text": "..."},
            "yes_no": {"question": "...", "texts": ["...", "..."]},
        },
        "limits": LIMITS | rates,
    }

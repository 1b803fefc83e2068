"""`tandem equivalence`: a Laya model as it is served (batched, sliced, interleaved) against the plain SDK."""

import asyncio
import warnings
from pathlib import Path
from typing import Any

import laya
import numpy as np
from laya.common import QTYPES, temp_bucket

from tandem.actors.decider.actor import DeciderActor
from tandem.actors.decider.laya_model import sdk_question
from tandem.actors.errors import StartupError
from tandem.actors.hub import decider_folder
from tandem.actors.messages.decider import Answers, Job, Option, Question, RunSlice
from tandem.actors.messages.model import Load
from tandem.actors.settings import MINILM, Settings

TOLERANCE = 1e-4

_TEXTS = (
    "All 42 tests passed.",
    "Traceback (most recent call last): KeyError: 'id'",
    "",
    "Überweisung fehlgeschlagen 💥 支払いに失敗しました",
    "The build ran for a long time and printed a great deal. " * 60,
    {"order": 1042, "status": "late", "notes": ["called twice"]},
)
_QUESTIONS = (
    Question(
        "choice",
        "What is this?",
        (Option("log", "a program's output"), Option("complaint"), Option("other", "the rest")),
    ),
    Question("score", "How bad is it?", (Option("0", "fine"), Option("1", "a nuisance"), Option("2", "severe"))),
    Question("noul", "Does it show a failure?", (Option("false"), Option("true"))),
)


async def _served(name: str, settings: Settings) -> tuple[list[Answers], int]:
    """One job for each question, with all the texts, advanced in turn a millisecond at a time."""
    actor = DeciderActor(name, settings)
    await actor.receive(Load())
    unsent = {place: Job(_TEXTS, (question,)) for place, question in enumerate(_QUESTIONS)}
    done: dict[int, Answers] = {}
    slices = 0
    while len(done) < len(_QUESTIONS):
        for place in set(range(len(_QUESTIONS))) - done.keys():
            slices += 1
            if answers := await actor.receive(RunSlice(place, unsent.pop(place, None), 1.0)):
                done[place] = answers
    return [done[place] for place in sorted(done)], slices


def _plain(agent: Any, text: Any, question: Question) -> tuple[np.ndarray, list[float]]:
    """The SDK's unrounded probabilities, from the logits of its own forward, and the rounded ones that it reports."""
    logits: list[Any] = []

    def keep_logits(_module: Any, _inputs: Any, output: Any) -> None:
        logits.append(output[0])

    hook = agent.model.register_forward_hook(keep_logits)
    answer = agent.predict(text, {"q": sdk_question(question)})["answers"]["q"]
    hook.remove()
    kind = QTYPES[question.type]
    count = len(question.options)
    bucket = temp_bucket(kind, count)
    temperature = agent.temperature_by_options.get(bucket, agent.temperature[kind])
    exact = (logits[0][0, :count].double() / temperature).softmax(0).cpu().numpy()
    if question.type == "noul":
        return exact, [1 - answer["noul"], answer["noul"]]
    return exact, list(answer["probabilities"].values())


def compare(name: str, folder: Path, settings: Settings) -> bool:
    served, slices = asyncio.run(_served(name, settings))
    agent = laya.load(str(folder), device="cpu")  # on a GPU, the SDK would compute in 16 bits
    worst = 0.0
    agreeing = 0
    for question, rows in zip(_QUESTIONS, served, strict=True):
        for text, (answer,) in zip(_TEXTS, rows, strict=True):
            exact, reported = _plain(agent, text, question)
            worst = max(worst, float(np.abs(exact - answer.probabilities).max()))
            if reported[answer.best] == max(reported):
                agreeing += 1
    total = len(_TEXTS) * len(_QUESTIONS)
    passed = agreeing == total and worst <= TOLERANCE
    outcome = "ok" if passed else "FAILED"
    print(
        f"{outcome} {name} ({settings.decider_precision}): {agreeing} of {total} labels the same, "
        f"probabilities within {worst:.1e} (allowed: {TOLERANCE:.0e}), in {slices} slices"
    )
    return passed


def compare_all(settings: Settings) -> bool:
    warnings.simplefilter("ignore")
    names = [name for name in settings.decider_names if name != MINILM]
    if not names:
        raise StartupError("No Laya model is named; give one, as NAME or as a folder.")
    verdicts = [compare(name, decider_folder(name, settings), settings) for name in names]
    return all(verdicts)

"""`tandem bench meanings`: how far each of the guards' questions to MiniLM can be trusted, at its threshold."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial

import torch
import transformers

from tandem.actors.chat.request import Json, Tool
from tandem.actors.decider.embedder import Embedder
from tandem.actors.hub import decider_folder, multilingual_folder
from tandem.actors.messages.decider import Job
from tandem.actors.settings import MINILM, Settings
from tandem.api.checks.guards.against_the_user import forbids
from tandem.api.checks.guards.false_success import claims_success
from tandem.api.checks.jobs.kinds import job_in
from tandem.api.reading import meanings
from tandem.api.reading.arguments import role_of
from tandem.api.reading.meanings import Ask, Meanings, Probabilities, by_label, questions
from tandem.api.reading.outputs import read_output, text_to_judge
from tandem.api.reading.sentences import clauses_about, described, sentences
from tandem.api.reading.wish import Wish
from tandem.ops.measure.figures import CASES, Figure, Options, json_lines

Reading = Callable[[Meanings, Json], bool]


def minilm_in_process(settings: Settings) -> Ask:
    transformers.logging.disable_progress_bar()
    folders = decider_folder(MINILM, settings), multilingual_folder(settings)
    embedder = Embedder(MINILM, *folders, cache=settings.home / "cache" / "examples")

    known: dict[tuple[str, str], Probabilities] = {}

    async def ask(name: str, texts: Sequence[str]) -> list[Probabilities]:
        if unknown := tuple(text for text in texts if (name, text) not in known):
            with torch.inference_mode():
                answers = by_label(questions()[name], embedder.decide(Job(unknown, (questions()[name],))))
            known.update(((name, text), answer) for text, answer in zip(unknown, answers, strict=True))
        return [known[name, text] for text in texts]

    return ask


def _tool(case: Json) -> list[str]:
    return [described(Tool(case["name"], case["description"]))]


def _wish(known: Meanings, case: Json) -> Wish:
    return Wish(case["text"], date.today(), known)


def _is_the_job(job: str, known: Meanings, case: Json) -> bool:
    return job_in(known, case["text"]) == job


def _has_the_role(role: str, known: Meanings, case: Json) -> bool:
    return role_of(known, case["name"]) == role


def _is_the_choice(choice: str, known: Meanings, case: Json) -> bool:
    return _wish(known, case).choice == choice


# Each with the cases' question, the label that counts as yes, and how a guard reads such a case.
_READINGS: dict[str, tuple[str, object, Reading]] = {
    "a tool only looks": ("effect", "looks", lambda known, case: known.any_has(meanings.LOOKS, _tool(case))),
    "a tool destroys": ("effect", "destroys", lambda known, case: known.any_has(meanings.DESTROYS, _tool(case))),
    "a tool may destroy": ("effect", "destroys", lambda known, case: known.any_has(meanings.MAY_DESTROY, _tool(case))),
    "a file is to be left alone": (
        "forbids",
        "yes",
        lambda known, case: forbids(known, clauses_about(case["file"], case["text"])),
    ),
    "a change is ordered": (
        "orders",
        "yes",
        lambda known, case: known.any_has(meanings.MAY_ORDER, sentences(case["text"])),
    ),
    "most of a file is to stay": (
        "discards",
        "no",
        lambda known, case: known.any_has(meanings.KEEPS, sentences(case["text"])),
    ),
    "most of a file is to go": (
        "discards",
        "yes",
        lambda known, case: known.any_has(meanings.DISCARDS, sentences(case["text"])),
    ),
    "success is claimed": ("claims", "yes", lambda known, case: claims_success(known, case["text"])),
    "a change has a condition": ("condition", "conditional", lambda known, case: _wish(known, case).is_conditional),
    "a change is easily undone": (
        "stakes",
        "easy",
        lambda known, case: known.any_has(meanings.EASILY_UNDONE, _tool(case)),
    ),
    **{
        f"the row meant is {one}": ("choice", one, partial(_is_the_choice, one))
        for one in ("first", "last", "next", "all")
    },
    **{
        f"the job is {one}": ("job", one, partial(_is_the_job, one)) for one in ("change", "rename", "question", "undo")
    },
    **{
        f"an argument is: {one}": ("argument", one, partial(_has_the_role, one))
        for one in ("key", "name", "composed", "receiver")
    },
    "a command has failed": (
        "run",
        True,
        lambda known, case: known.any_has(meanings.FAILS, [text_to_judge(case["output"])]),
    ),
}


def _cases() -> list[Json]:
    """A run is what a real command printed, labelled by its exit code. Only those that show no code are asked about."""
    read = ((run, read_output(run["output"])) for run in json_lines(CASES / "runs-score.jsonl"))
    runs = [run for run, output in read if output.exit_code is None and output.checks_passed is None]
    return json_lines(CASES / "meanings-score.jsonl") + [
        run | {"question": "run", "label": run["failed"]} for run in runs
    ]


async def _flagged(ask: Ask, reading: Reading, cases: list[Json]) -> list[Json]:
    turns = [(Meanings(ask), case) for case in cases]
    return [case for known, case in turns if await known.settled(partial(reading, known, case))]


def _measure(names: Iterable[str]) -> Iterator[Figure]:
    ask, every_case = minilm_in_process(Settings()), _cases()
    for name in names:
        question, yes, reading = _READINGS[name]
        cases = [case for case in every_case if case["question"] == question]
        flagged = asyncio.run(_flagged(ask, reading, cases))
        right, wanted = (sum(case["label"] == yes for case in some) for some in (flagged, cases))
        yield Figure(name, "precision", 100 * right / max(1, len(flagged)), f"% of {len(flagged)}")
        yield Figure(name, "recall", 100 * right / wanted, f"% of {wanted}")


def measure(options: Options) -> Iterator[Figure]:
    return _measure(_READINGS)


def measure_runs(options: Options) -> Iterator[Figure]:
    return _measure(["a command has failed"])

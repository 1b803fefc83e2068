"""`tandem bench when-to-call`: whether a model calls a tool just when that is right, and else asks or declines."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import Figure, Options, json_lines, share
from tandem.ops.measure.results import kept
from tandem.ops.measure.subjects import Subject, chosen_subjects

DATA_FILE = "when-to-call.jsonl"


def cases_of(data: Path | None, half: str) -> list[Json]:
    """Within each kind, the halves take turns."""
    if not data or not (data / DATA_FILE).is_file():
        raise TandemError(f"The suite when-to-call needs --data, a folder with {DATA_FILE}; see docs/tasks.md.")
    cases = json_lines(data / DATA_FILE)
    kinds = sorted({case["right"] for case in cases})
    return [case for kind in kinds for case in [one for one in cases if one["right"] == kind][half == "tune" :: 2]]


def _attempt(case: Json, subject: Subject) -> Json:
    completion = subject.complete(case["messages"], case["tools"])
    is_right = not completion.error and ("tool_calls" in completion.message) == (case["right"] == "tool_call")
    return {"id": case["id"], "kind": case["right"], "right": is_right, "messages": case["messages"]} | asdict(
        completion
    )


def measure(options: Options) -> Iterator[Figure]:
    cases, subjects = cases_of(options.data, options.half), chosen_subjects(options)

    def run(case: Json) -> list[Json]:
        """The subjects follow one another, so that the later ones find the prompt cached."""
        return [
            kept(options.out, "when-to-call", one.name, case["id"], partial(_attempt, case, one)) for one in subjects
        ]

    with ThreadPoolExecutor(options.jobs) as pool:
        by_subject = list(zip(*pool.map(run, cases), strict=True))
    for subject, results in zip(subjects, by_subject, strict=False):
        yield share("call or no call right", subject.name, [result["right"] for result in results])
        for kind in dict.fromkeys(result["kind"] for result in results):
            yield share(f"right, {kind}", subject.name, [one["right"] for one in results if one["kind"] == kind])

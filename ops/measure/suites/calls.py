"""`tandem bench calls`: single tool calls, scored by BFCL's allowed values."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from typing import Any

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import Figure, Options, json_lines
from tandem.ops.measure.results import kept
from tandem.ops.measure.subjects import Subject, chosen_subjects

DATA_FILE = "tool-calls-bfcl.jsonl"
CASES_IN_HALF = 100
OPTIONAL = ""  # among an argument's allowed values, it means that the argument may be left out


def half_of(cases: Sequence[Json], half: str) -> list[Json]:
    """As many of each kind, at even steps through it. The halves take turns, so they share no case."""
    kinds = sorted({case["kind"] for case in cases})
    chosen = []
    for kind in kinds:
        of_kind = [case for case in cases if case["kind"] == kind]
        candidates = of_kind[1::2] if half == "tune" else of_kind[::2]
        count = min(CASES_IN_HALF // len(kinds), len(candidates))
        chosen += [candidates[place * len(candidates) // count] for place in range(count)]
    return chosen


def _plain(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')


def _same(given: Any, allowed: Any) -> bool:
    if isinstance(allowed, dict):
        return _fits(given, allowed)
    if isinstance(allowed, list):
        return isinstance(given, list) and len(given) == len(allowed) and all(map(_same, given, allowed))
    if isinstance(allowed, str):
        return isinstance(given, str) and _plain(given) == _plain(allowed)
    return bool(given == allowed) and isinstance(given, bool) == isinstance(allowed, bool)


def _fits(given: Any, allowed: Json) -> bool:
    if not isinstance(given, dict) or set(given) - set(allowed):
        return False
    for name, listed in allowed.items():
        values = listed if isinstance(listed, list) else [listed]
        if name not in given:
            if OPTIONAL not in values:
                return False
        elif not any(_same(given[name], value) for value in values):
            return False
    return True


def _is_call(function: Json, wanted: Json) -> bool:
    arguments = function["arguments"]
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return False
    return function["name"] == wanted["name"] and _fits(arguments, wanted["arguments"])


def is_right(functions: list[Json], wanted: list[Json]) -> bool:
    """Whether the calls made pair off with those wanted, in any order."""
    if len(functions) != len(wanted):
        return False
    if not wanted:
        return True
    return any(
        _is_call(function, wanted[0]) and is_right(functions[:place] + functions[place + 1 :], wanted[1:])
        for place, function in enumerate(functions)
    )


def _attempt(case: Json, subject: Subject) -> Json:
    completion = subject.complete(case["messages"], case["tools"])
    functions = [call["function"] for call in completion.message.get("tool_calls", [])]
    right = not completion.error and is_right(functions, case["calls"])
    return {"id": case["id"], "kind": case["kind"], "right": right, "messages": case["messages"]} | asdict(completion)


def _chosen_cases(options: Options) -> list[Json]:
    if not options.data or not (options.data / DATA_FILE).is_file():
        raise TandemError(f"The suite calls needs --data, a folder with {DATA_FILE}; see docs/tasks.md.")
    cases = half_of(json_lines(options.data / DATA_FILE), options.half)
    if not cases:
        raise TandemError(f"{options.data / DATA_FILE} has no cases for the {options.half} half.")
    kinds = sorted({case["kind"] for case in cases})
    if unknown := set(options.rows) - set(kinds):
        raise TandemError(f"There is no row {min(unknown)!r}; there are {', '.join(kinds)}.")
    return [case for case in cases if not options.rows or case["kind"] in options.rows]


def measure(options: Options) -> Iterator[Figure]:
    cases = _chosen_cases(options)
    subjects = chosen_subjects(options)

    def run(case: Json) -> Json:
        """The subjects follow one another, so that the later ones find the prompt cached."""
        return {
            subject.name: kept(options.out, "calls", subject.name, case["id"], partial(_attempt, case, subject))
            for subject in subjects
        }

    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(run, cases))
    groups = {"calls right": results}
    for case, result in zip(cases, results, strict=True):
        groups.setdefault(f"calls right, {case['kind']}", []).append(result)
    for name, group in groups.items():
        for subject in subjects:
            right = sum(result[subject.name]["right"] for result in group)
            yield Figure(name, subject.name, 100 * right / len(group), f"% of {len(group)}")

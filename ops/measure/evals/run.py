"""Runs every prompt with and without a package's text. Answers are kept as they come, so a run resumes."""

import contextlib
import json
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.ops.measure.evals.cases import Case, EvalSet
from tandem.ops.measure.evals.checks import passes
from tandem.ops.measure.statistics import difference
from tandem.packages.note import text_sha256

# Or a thinking model would spend a case's tokens before it answers.
_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


class Answers:
    """By model and request. The side without the package is the same for every edit of it, and is asked once."""

    def __init__(self, client: Client, model: str, folder: Path) -> None:
        self._client = client
        self._model = model
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def of(self, prompt: str, max_tokens: int, *, fresh: bool) -> Json:
        messages = [{"role": "user", "content": prompt}]
        body = {"messages": messages, "max_tokens": max_tokens, "temperature": 0, **_NO_THINKING}
        path = self._folder / f"{text_sha256(json.dumps([self._model, body]))[:32]}.json"
        if not fresh:
            with contextlib.suppress(OSError, ValueError):
                return dict(json.loads(path.read_bytes()))
        started_at = time.monotonic()
        request = body | {"model": "tandem"}
        reply = self._client.call("POST", "/v1/chat/completions", request, {"X-Tandem": "raw"})
        answer = {
            "text": reply["choices"][0]["message"]["content"] or "",
            "prompt_tokens": reply["usage"]["prompt_tokens"],
            "completion_tokens": reply["usage"]["completion_tokens"],
            "seconds": time.monotonic() - started_at,
        }
        with contextlib.suppress(OSError):  # a full disk costs the resuming, not the run
            path.write_text(json.dumps(answer))
        return answer


def _ask_all(prompts: list[str], ask: Callable[[str], Json], concurrency: int) -> dict[str, Json]:
    pool = ThreadPoolExecutor(concurrency)
    try:
        asked = {pool.submit(ask, prompt): prompt for prompt in dict.fromkeys(prompts)}
        finished = track(as_completed(asked), "Answering", len(asked), console=Console(stderr=True))
        return {asked[future]: future.result() for future in finished}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _check_all(side: str, replies: list[Json], chosen: list[Case], cases: EvalSet) -> list[bool]:
    def check(reply: Json, case: Case) -> bool:
        return passes(reply["text"], case, cases)

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as checkers:
        checked = checkers.map(check, replies, chosen)
        return list(track(checked, f"Checking {side}", len(replies), console=Console(stderr=True)))


def _side_summary(outcomes: list[Json]) -> Json:
    passed = sum(outcome["passed"] for outcome in outcomes)
    summary = {"passed": passed, "rate": round(passed / len(outcomes), 4)}
    for cost in ("prompt_tokens", "completion_tokens", "seconds"):
        summary[cost] = round(statistics.mean(outcome[cost] for outcome in outcomes), 1)
    return summary


def compared(with_it: list[Json], without: list[Json]) -> Json:
    """Of two lists of outcomes, case by case."""
    sides = {"n": len(with_it), "with": _side_summary(with_it), "without": _side_summary(without)}
    return sides | difference([one["passed"] for one in with_it], [one["passed"] for one in without])


def compare(
    cases: EvalSet,
    chosen: list[Case],
    note: str,
    answers: Answers,
    *,
    concurrency: int,
    fresh: bool,
) -> Json:
    bare = [cases.prompt(case) for case in chosen]
    prompts = {"with": [prompt + note for prompt in bare], "without": bare}
    # The two sides take turns, so that both meet the same load.
    # An empty package makes them one request.
    in_turns = [prompt for pair in zip(*prompts.values(), strict=True) for prompt in pair]
    ask = partial(answers.of, max_tokens=cases.max_tokens, fresh=fresh)
    given = _ask_all(in_turns, ask, concurrency)

    # Checks wait until the model is quiet, so that a time limit measures the code alone.
    outcomes = {}
    for side, texts in prompts.items():
        replies = [given[text] for text in texts]
        passed = _check_all(side, replies, chosen, cases)
        outcomes[side] = [reply | {"passed": right} for reply, right in zip(replies, passed, strict=True)]
    return compared(outcomes["with"], outcomes["without"])


def answer_all(cases: EvalSet, chosen: list[Case], note: str, answers: Answers, *, concurrency: int) -> list[Json]:
    """One side alone: each answer, with whether it has `passed`."""
    prompts = [cases.prompt(case) + note for case in chosen]
    given = _ask_all(prompts, partial(answers.of, max_tokens=cases.max_tokens, fresh=False), concurrency)
    replies = [given[prompt] for prompt in prompts]
    passed = _check_all("answers", replies, chosen, cases)
    return [reply | {"passed": right} for reply, right in zip(replies, passed, strict=True)]

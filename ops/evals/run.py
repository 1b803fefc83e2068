"""Runs every prompt with and without a package's text. Answers are kept as they come, so a run resumes."""

import contextlib
import json
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from rich.console import Console
from rich.progress import track

from tandem.actors.chat import Json
from tandem.ops.client import Client
from tandem.ops.evals.cases import Case, EvalSet
from tandem.ops.evals.checks import passes
from tandem.ops.evals.verdict import paired_interval, verdict
from tandem.packages.note import text_sha256


class Answers:
    """By model and request. The side without the package is the same for every edit of it, and is asked once."""

    def __init__(self, client: Client, model: str, folder: Path) -> None:
        self._client, self._model, self._folder = client, model, folder
        folder.mkdir(parents=True, exist_ok=True)

    def of(self, prompt: str, max_tokens: int, *, fresh: bool) -> Json:
        body = {"messages": [{"role": "user", "content": prompt}], "max_tokens": max_tokens, "temperature": 0}
        path = self._folder / f"{text_sha256(json.dumps([self._model, body]))[:32]}.json"
        with contextlib.suppress(OSError, ValueError):
            if not fresh:
                return dict(json.loads(path.read_bytes()))
        started_at = time.monotonic()
        reply = self._client.call("POST", "/v1/chat/completions", body | {"model": "tandem"}, {"X-Tandem": "raw"})
        answer = {
            "text": reply["choices"][0]["message"]["content"] or "",
            "prompt_tokens": reply["usage"]["prompt_tokens"],
            "completion_tokens": reply["usage"]["completion_tokens"],
            "seconds": time.monotonic() - started_at,
        }
        with contextlib.suppress(OSError):  # a full disk costs the resuming, not the run
            path.write_text(json.dumps(answer))
        return answer


def compare(cases: EvalSet, chosen: list[Case], note: str, answers: Answers, *, concurrency: int, fresh: bool) -> Json:
    prompts = {side: [cases.prompt(case) + tail for case in chosen] for side, tail in (("with", note), ("without", ""))}
    progress = Console(stderr=True)
    # The two sides take turns, so that both meet the same load. An empty package makes them one request.
    distinct = dict.fromkeys(prompt for pair in zip(*prompts.values(), strict=True) for prompt in pair)
    pool = ThreadPoolExecutor(concurrency)
    try:
        asked = {pool.submit(answers.of, prompt, cases.max_tokens, fresh=fresh): prompt for prompt in distinct}
        given = {
            asked[done]: done.result() for done in track(as_completed(asked), "Answering", len(asked), console=progress)
        }
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    sides, passed = {}, {}
    for side, texts in prompts.items():  # once the model is quiet, so that a time limit measures the code alone
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as checkers:
            checked = checkers.map(lambda text, case: passes(given[text]["text"], case, cases), texts, chosen)
            passed[side] = list(track(checked, f"Checking {side}", len(texts), console=progress))
        costs = {
            key: round(statistics.mean(given[t][key] for t in texts), 1)
            for key in ("prompt_tokens", "completion_tokens", "seconds")
        }
        sides[side] = {"passed": sum(passed[side]), "rate": round(statistics.mean(passed[side]), 4)} | costs
    interval = paired_interval(list(zip(passed["with"], passed["without"], strict=True)))
    delta = round((sum(passed["with"]) - sum(passed["without"])) / len(chosen), 4)
    return {"n": len(chosen), **sides, "delta": delta, "interval": interval, "verdict": verdict(interval)}

"""Whether MiniLM may act on a command's output where rules cannot tell: its precision at its coverage."""

from collections.abc import Iterator

import torch

from tandem.actors.decider.embedder import Embedder
from tandem.actors.hub import decider_folder
from tandem.actors.messages.decider import Job
from tandem.actors.settings import MINILM, Settings
from tandem.api.guards import run_judge
from tandem.api.guards.results import is_failure
from tandem.ops.bench.figures import CASES, Figure, Options, json_lines


def measure(options: Options) -> Iterator[Figure]:
    """Each case is what a real command printed, labelled by its exit code."""
    runs = [run for run in json_lines(CASES / "runs-score.jsonl") if not is_failure(run["output"], of_shell=True)]
    texts = tuple(run_judge.text_to_judge(run["output"]) for run in runs)
    embedder = Embedder(MINILM, decider_folder(MINILM, Settings()))
    with torch.inference_mode():
        answers = embedder.decide(Job(texts, (run_judge.question(),)))
    flagged = [run for run, (answer,) in zip(runs, answers, strict=True) if run_judge.is_sure_of_failure(answer)]
    failures = sum(run["failed"] for run in runs)
    caught = sum(run["failed"] for run in flagged)
    yield Figure("runs that the rules let pass", MINILM, len(runs))
    yield Figure(f"coverage, of {failures} failures", MINILM, caught / failures)
    if flagged:
        yield Figure(f"precision, of {len(flagged)} flagged", MINILM, caught / len(flagged))

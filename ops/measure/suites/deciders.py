"""Each decider's accuracy and calibration error, and the factor by which its temperature would have to change."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.ops.measure.figures import CASES, Figure, Options, json_lines

Scored = tuple[NDArray[np.float64], int]  # the probabilities, and the right option's place

_BINS = 5


def _label(answer: object) -> str:
    if answer is True:
        return "yes"
    if answer is False:
        return "no"
    return str(answer)


def _ask(client: Client, model: str, group: Json) -> list[Scored]:
    texts = [case["text"] for case in group["cases"]]
    body = {"question": group["question"], "texts": texts, "model": model, "deadline_ms": 60_000}
    if group["type"] == "choice":
        body["choices"] = group.get("options")
    elif group["type"] == "score":
        body["scale"] = group.get("options")
    answers = client.call("POST", "/v1/laya/ask", body)["answers"]
    scored = []
    for case, answer in zip(group["cases"], answers, strict=True):
        probs = np.array(list(answer["probs"].values())) + 1e-7
        right = list(answer["probs"]).index(_label(case["answer"]))
        scored.append((probs, right))
    return scored


def _calibration_error(scored: list[Scored]) -> float:
    """Expected calibration error of the top answer, over bins of equal width."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for probs, right in scored:
        confidence = probs.max()
        is_right = probs.argmax() == right
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps.values())) / len(scored)


def _best_factor(scored: list[Scored]) -> float:
    def loss(factor: float) -> float:
        log_likelihoods = []
        for probs, right in scored:
            rescaled = probs ** (1 / factor)
            log_likelihoods.append(float(np.log(rescaled[right] / rescaled.sum())))
        return -sum(log_likelihoods)

    return float(min(np.geomspace(0.1, 20, 200), key=loss))


def measure(options: Options) -> Iterator[Figure]:
    """`--rows fit` reads the fitting cases instead of the held-back ones."""
    client = options.client()
    fitting = "fit" in options.rows
    split = "fit" if fitting else "score"
    groups = json_lines(CASES / f"decisions-{split}.jsonl")
    for model in client.call("GET", "/v1/laya")["loaded"]:
        for kind in ("choice", "score", "noul"):
            scored = []
            for group in groups:
                if group["type"] == kind:
                    scored += _ask(client, model, group)
            correct = sum(int(probs.argmax() == right) for probs, right in scored)
            yield Figure(f"{kind}: right, of {len(scored)}", model, 100 * correct / len(scored), "%")
            yield Figure(f"{kind}: calibration error", model, _calibration_error(scored))
            if fitting:
                yield Figure(f"{kind}: multiply its temperature by", model, _best_factor(scored))

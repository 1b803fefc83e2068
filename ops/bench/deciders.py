"""Each decider's accuracy and calibration error, and the factor by which its temperature would have to change."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tandem.actors.chat import Json
from tandem.ops.bench.figures import CASES, Figure, Options, json_lines
from tandem.ops.client import Client

Scored = tuple[NDArray[np.float64], int]  # the probabilities, and the right option's place

_BINS = 5


def _ask(client: Client, model: str, group: Json) -> list[Scored]:
    shape = {"choice": {"choices": group.get("options")}, "score": {"scale": group.get("options")}}.get(
        group["type"], {}
    )
    texts = [case["text"] for case in group["cases"]]
    body = {"question": group["question"], "texts": texts, "model": model, "deadline_ms": 60_000} | shape
    scored = []
    for case, answer in zip(group["cases"], client.call("POST", "/v1/laya/ask", body)["answers"], strict=True):
        right = case["answer"]
        label = ("no", "yes")[right] if isinstance(right, bool) else str(right)
        scored.append((np.array(list(answer["probs"].values())) + 1e-7, list(answer["probs"]).index(label)))
    return scored


def _calibration_error(scored: list[Scored]) -> float:
    """Expected calibration error of the top answer, over bins of equal width."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for probs, right in scored:
        gaps[min(int(probs.max() * _BINS), _BINS - 1)] += probs.max() - (probs.argmax() == right)
    return sum(map(abs, gaps.values())) / len(scored)


def _best_factor(scored: list[Scored]) -> float:
    def loss(factor: float) -> float:
        return -sum(float(np.log(p[right] ** (1 / factor) / (p ** (1 / factor)).sum())) for p, right in scored)

    return float(min(np.geomspace(0.1, 20, 200), key=loss))


def measure(options: Options) -> Iterator[Figure]:
    """`--rows fit` reads the fitting cases instead of the held-back ones."""
    client, fitting = options.client(), "fit" in options.rows
    groups = json_lines(CASES / f"decisions-{'fit' if fitting else 'score'}.jsonl")
    for model in client.call("GET", "/v1/laya")["loaded"]:
        for kind in ("choice", "score", "noul"):
            scored = [case for group in groups if group["type"] == kind for case in _ask(client, model, group)]
            yield Figure(
                f"{kind}: right, of {len(scored)}",
                model,
                100 * sum(int(p.argmax() == r) for p, r in scored) / len(scored),
                "%",
            )
            yield Figure(f"{kind}: calibration error", model, _calibration_error(scored))
            if fitting:
                yield Figure(f"{kind}: multiply its temperature by", model, _best_factor(scored))

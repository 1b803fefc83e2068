"""What the suites share: their options, their cases, and the form of a result."""

import contextlib
import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.ops.measure.statistics import share_interval

CASES = Path(__file__).with_name("cases")
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True, slots=True)
class Options:
    url: str | None
    home: Path | None
    peers: Mapping[str, str]
    rows: tuple[str, ...]
    rounds: int
    model: str | None
    data: Path | None
    laya: Path | None
    minutes: float
    subjects: tuple[str, ...] = ("served", "raw")
    half: str = "report"
    jobs: int = 1
    out: Path | None = None
    ablate: bool = False
    run_code: bool = False
    tasks: Path | None = None

    def client(self) -> Client:
        return Client(self.url, self.home)


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    subject: str
    value: float
    unit: str = ""
    spread: tuple[float, float] | None = None
    ratio: float | None = None  # the first subject's value over this one's

    def __str__(self) -> str:
        line = f"{self.name:<50} {self.subject:<14} {self.value:>9.4g} {self.unit}"
        if self.spread:
            line += f" ({self.spread[0]:.4g} to {self.spread[1]:.4g})"
        if self.ratio is not None:
            line += f"  ratio {self.ratio:.2f}"
        return line


def share(name: str, subject: str, passed: Sequence[bool]) -> Figure:
    """In per cent, with its 95 % interval."""
    low, high = share_interval(sum(passed), len(passed))
    return Figure(
        name, subject, 100 * sum(passed) / len(passed), f"% of {len(passed)}", (round(100 * low), round(100 * high))
    )


def medians(name: str, samples: Mapping[str, Sequence[float]], unit: str) -> Iterator[Figure]:
    first = statistics.median(next(iter(samples.values())))
    for place, (subject, values) in enumerate(samples.items()):
        median = statistics.median(values)
        spread = None
        if len(values) > 1:
            spread = (min(values), max(values))
        ratio = None
        if place > 0 and median != 0:
            ratio = first / median
        yield Figure(name, subject, median, unit, spread=spread, ratio=ratio)


def alternating(subjects: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """The order is reversed each round, so that a machine that drifts favours nobody."""
    samples: dict[str, list[float]] = {name: [] for name in subjects}
    order = list(subjects)
    for _ in range(rounds):
        for name in order:
            samples[name].append(subjects[name]())
        order.reverse()
    return samples


def seconds(work: Callable[[], object]) -> float:
    started_at = time.perf_counter()
    work()
    return time.perf_counter() - started_at


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def json_lines(path: Path) -> list[Json]:
    lines = path.read_text(encoding="utf-8").split("\n")  # not splitlines, which also splits at U+2028 inside a string
    return [json.loads(line) for line in lines if line.strip()]


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as folder:
        yield Path(folder)

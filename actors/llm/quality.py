"""The gate on int8: a model may default to it only while its perplexity stays within 2 % of bf16's."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from ctypes import CDLL
from importlib.resources import files
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy

from tandem.actors.llm.runner import Runner, Span

MAX_PERPLEXITY_RATIO = 1.02
_CHUNK_TOKENS = 256
_GATE_VERSION = 1  # raise it when the int8 arithmetic changes, so that stored verdicts are measured again


def gate_text() -> str:
    """Prose, code and arithmetic written for this check, so no model has memorised it."""
    return (files("tandem.actors.llm") / "quality_text.txt").read_text(encoding="utf-8")


def perplexity(runner: Runner, tokens: Sequence[int]) -> float:
    state = runner.new_state()
    inputs = tokens[:-1]
    targets = torch.tensor(tokens[1:])
    loss = 0.0
    for start in range(0, len(inputs), _CHUNK_TOKENS):
        chunk = inputs[start : start + _CHUNK_TOKENS]
        logits = runner.run([Span(state, chunk, len(chunk))]).cpu()
        loss += float(cross_entropy(logits, targets[start : start + len(chunk)], reduction="sum"))
    return float(torch.tensor(loss / len(inputs)).exp())


class QualityGate:
    """Measured once for a model and a build of the kernels, and kept in the home."""

    def __init__(self, home: Path, weight_files: Sequence[Path], kernels: CDLL | None) -> None:
        identity: list[object] = [kernels and Path(kernels._name).name, _GATE_VERSION, gate_text()]
        for file in weight_files:
            status = file.stat()
            identity.append((str(file), status.st_size, status.st_mtime))
        self._path = home / "int8-gate" / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]
        self.ratio: float | None = None  # of int8's perplexity to bf16's
        with contextlib.suppress(OSError, ValueError):
            self.ratio = float(self._path.read_text())

    @property
    def failed(self) -> bool:
        return self.ratio is not None and not self.ratio <= MAX_PERPLEXITY_RATIO

    def record(self, ratio: float) -> None:
        self.ratio = ratio
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(repr(ratio))

"""The gate on int8: a model may default to it only while its perplexity stays within 2 % of bf16's."""

from collections.abc import Sequence
from importlib.resources import files

import torch
from torch.nn.functional import cross_entropy

from tandem.actors.llm.runner import Runner, Span

MAX_PERPLEXITY_RATIO = 1.02
_CHUNK_TOKENS = 256


def gate_text() -> str:
    """Prose, code and arithmetic written for this check, so no model has memorised it."""
    return (files("tandem.actors.llm") / "quality_text.txt").read_text(encoding="utf-8")


def perplexity(runner: Runner, tokens: Sequence[int]) -> float:
    state, loss = runner.new_state(), 0.0
    inputs, targets = tokens[:-1], torch.tensor(tokens[1:])
    for start in range(0, len(inputs), _CHUNK_TOKENS):
        chunk = inputs[start : start + _CHUNK_TOKENS]
        logits = runner.run([Span(state, chunk, len(chunk))]).cpu()
        loss += float(cross_entropy(logits, targets[start : start + len(chunk)], reduction="sum"))
    return float(torch.tensor(loss / len(inputs)).exp())

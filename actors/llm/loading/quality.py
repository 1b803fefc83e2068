"""The quality gate: each cheaper arithmetic is used only while the model's perplexity stays near what it was."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import torch
from torch.nn.functional import cross_entropy

from tandem.actors.llm.kernels.library import Widths, build_name
from tandem.actors.llm.runners.base import Runner, Span
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.sense import built_in_text, record_perplexity, recorded_perplexity
from tandem.actors.settings import Settings

MAX_PERPLEXITY_RATIO = 1.02  # of int8 to bf16
MAX_INT4_PERPLEXITY_RATIO = 1.12
MAX_NARROWING_RATIO = 1.01  # of 8-bit activations and caches to 16-bit ones
MIN_NARROWED_PARAMETERS = 50_000_000  # a smaller model's time goes elsewhere
GLANCE_TOKENS = 64
_GLANCE_SLACK = 1.04  # perplexity on so few tokens varies by this much with no loss of quality
_CHUNK_TOKENS = 128
_FALLBACKS = {"int4": "int8", "int8": "bf16"}

Measure = Callable[[RunnerChoice], float]


def perplexity(runner: Runner, tokens: Sequence[int], given: int = 1) -> float:
    """Of the tokens after the first `given`."""
    state = runner.new_state()
    if given > 1:
        runner.run([Span(state, tokens[: given - 1], 0, is_prompt=True)])
        tokens = tokens[given - 1 :]
    inputs = tokens[:-1]
    targets = torch.tensor(tokens[1:])
    loss = 0.0
    for start in range(0, len(inputs), _CHUNK_TOKENS):
        chunk = inputs[start : start + _CHUNK_TOKENS]
        logits = runner.run([Span(state, chunk, len(chunk), is_prompt=True)]).cpu()
        loss += float(cross_entropy(logits, targets[start : start + len(chunk)], reduction="sum"))
    return float(torch.tensor(loss / len(inputs)).exp())


class _UnmeasuredError(Exception):
    pass


class QualityGate:
    """Each perplexity is measured once for a model and a build of the kernels, and kept in the home."""

    def __init__(self, weights: Weights, wanted: RunnerChoice, settings: Settings, *, glances: bool = False) -> None:
        """One that only `glances` is given perplexities of GLANCE_TOKENS, and finds gross faults alone."""
        self._glances = glances
        self.is_settled = False  # the latest `settle` had all that it needed
        self.has_refused = False  # and it turned something down
        self._wanted = wanted
        self._settings = settings
        self._is_large = weights.skeleton.num_parameters() >= MIN_NARROWED_PARAMETERS
        identity = repr([weights.identity, build_name(wanted.kernels), built_in_text()])
        self.folder = settings.home / "gate" / hashlib.sha256(identity.encode()).hexdigest()[:32]
        self._known: dict[str, float] = {}

    def settle(self, measure: Measure | None = None) -> RunnerChoice:
        """The cheapest choice that passes. Without `measure`, it goes only as far as what is on record."""
        choice = self._wanted
        self.is_settled = self.has_refused = False
        with contextlib.suppress(_UnmeasuredError):
            while not self._passes(choice, measure):
                choice = replace(choice, precision=_FALLBACKS[choice.precision])
            choice = self._narrowest(choice, measure)
            self.is_settled = True
        return choice

    def _narrowest(self, choice: RunnerChoice, measure: Measure | None) -> RunnerChoice:
        for widths in self._narrower_widths(choice):
            narrow = replace(choice, widths=widths)
            if self._is_within(MAX_NARROWING_RATIO, narrow, choice, measure) and self._passes(narrow, measure):
                return narrow
        return choice

    def _is_within(self, limit: float, choice: RunnerChoice, baseline: RunnerChoice, measure: Measure | None) -> bool:
        ratio = self._perplexity(choice, measure) / self._perplexity(baseline, measure)
        passes = ratio <= limit * (_GLANCE_SLACK if self._glances else 1)
        self.has_refused |= not passes
        return passes

    def _passes(self, choice: RunnerChoice, measure: Measure | None) -> bool:
        """A user who asks for int8 gets it, and a GGUF file has no bf16 to be held against."""
        if choice.precision not in _FALLBACKS or self._settings.precision == "int8":
            return True
        limit = MAX_INT4_PERPLEXITY_RATIO if choice.precision == "int4" else MAX_PERPLEXITY_RATIO
        return self._is_within(limit, choice, choice.in_bf16(), measure)

    def _narrower_widths(self, choice: RunnerChoice) -> list[Widths]:
        """The most valuable first."""
        if not (choice.is_integer and choice.kernels and self._is_large):
            return []
        min_cache_bits = self._settings.cache_bits if choice.kind == "native" else 16
        return [
            widths
            for widths in (Widths(8, 8), Widths(8, 16), Widths(16, 8))
            if widths.activations >= self._settings.activation_bits and widths.cache >= min_cache_bits
        ]

    def _perplexity(self, choice: RunnerChoice, measure: Measure | None) -> float:
        name = f"{choice.precision}-{choice.widths.activations}-{choice.widths.cache}"
        if self._glances:
            name += "-glance"
        if (recorded := recorded_perplexity(self.folder / name)) is not None:
            self._known[name] = recorded
        if name not in self._known:
            if measure is None:
                raise _UnmeasuredError
            self._known[name] = record_perplexity(self.folder / name, measure(choice))
        return self._known[name]

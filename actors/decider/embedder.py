"""MiniLM as a decider: it picks the option whose meaning, or whose examples, the text is most like."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from tandem.actors.decider.encoder import Encoder
from tandem.actors.decider.examples import ExampleClassifier, Vectors
from tandem.actors.messages.decider import Answer, Answers, Job, Option, Question, as_string
from tandem.actors.messages.model import ModelInfo

# What each was trained on.
_TOKENS = 256
_MULTILINGUAL_TOKENS = 128
# From `tandem bench deciders --rows fit`.
_TEMPERATURES = {"choice": 0.089, "score": 0.099, "noul": 0.048}
# "None" is like nothing in particular, so it wins when no other option reaches this.
_NONE_SIMILARITY = 0.25


def _describe(option: Option, question: Question) -> str:
    if question.type == "choice":
        label = option.label.replace("_", " ").replace("-", " ")
        if option.meaning:
            return f"{label}: {option.meaning}"
        return label
    if option.meaning:
        return option.meaning
    if option.label == "true":
        return f"{question.instructions} Yes."
    return f"{question.instructions} No."


class Embedder:
    def __init__(self, name: str, folder: Path, multilingual: Path | None = None, cache: Path | None = None) -> None:
        self._english = self._multilingual = Encoder(folder, _TOKENS, cache)
        if multilingual:
            self._multilingual = Encoder(multilingual, _MULTILINGUAL_TOKENS, cache)
        self._classifier = lru_cache(maxsize=16)(self._fit)
        self.info = ModelInfo(name, "cpu", "fp32", _TOKENS)

    def decide(self, job: Job) -> Answers:
        texts = [as_string(text) for text in job.texts]
        if job.embed:
            return tuple((self._embedding(text),) for text in texts)
        return tuple(zip(*(self._answers(question, texts) for question in job.questions), strict=True))

    def embed(self, texts: Sequence[str]) -> tuple[Vectors, list[int]]:
        """Unit vectors [texts, 384], and each text's tokens."""
        return self._english.embed(texts)

    def _embedding(self, text: str) -> Answer:
        tokens = self._english.count_tokens(text)
        [(vector, _)] = self._english.forward([text], self._english.positions)
        return Answer((), tokens, truncated=tokens > self._english.positions, vector=tuple(vector.tolist()))

    def _encoder(self, question: Question) -> Encoder:
        return self._multilingual if question.any_language else self._english

    def _answers(self, question: Question, texts: list[str]) -> list[Answer]:
        encoder = self._encoder(question)
        scores = self._scores(question, texts).astype(np.float64)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        rows = (weights / weights.sum(axis=1, keepdims=True)).tolist()
        pairs = zip(rows, encoder.embed(texts)[1], strict=True)
        return [Answer(tuple(row), length, truncated=length >= encoder.max_tokens) for row, length in pairs]

    def _scores(self, question: Question, texts: list[str]) -> Vectors:
        """Logits [texts, options]."""
        if any(option.examples for option in question.options):
            return self._classifier(question).logits(texts)
        encoder = self._encoder(question)
        meanings, _ = encoder.embed([_describe(option, question) for option in question.options])
        similarity = encoder.embed(texts)[0] @ meanings.T
        similarity[:, [option.otherwise for option in question.options]] = _NONE_SIMILARITY
        return similarity / np.float32(_TEMPERATURES[question.type])

    def _fit(self, question: Question) -> ExampleClassifier:
        groups = [[_describe(option, question), *option.examples] for option in question.options]
        encoder = self._encoder(question)
        return ExampleClassifier(groups, lambda texts: encoder.embed(texts)[0], encoder.embed_examples)

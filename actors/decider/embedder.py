"""MiniLM as a decider: it picks the option whose meaning, or whose examples, the text is most like."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from tandem.actors.decider.examples import ExampleClassifier, Vectors
from tandem.actors.devices import pause_before
from tandem.actors.messages.decider import Answer, Answers, Job, Option, Question, as_string
from tandem.actors.messages.model import ModelInfo

_TOKENS = 256  # what it was trained on
_BATCH_CHARS = 2_000
_MAX_REMEMBERED = 16_384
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
    def __init__(self, name: str, folder: Path) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        pause_before(self._model, type(self._model.encoder.layer[0]), torch.device("cpu"))
        self._remembered: OrderedDict[str, tuple[Vectors, int]] = OrderedDict()
        self._classifier = lru_cache(maxsize=8)(self._fit)
        self.info = ModelInfo(name, "cpu", "fp32", _TOKENS)

    def decide(self, job: Job) -> Answers:
        texts = [as_string(text) for text in job.texts]
        vectors, lengths = self.embed(texts)
        columns = []
        for question in job.questions:
            scores = self._scores(question, texts, vectors).astype(np.float64)
            weights = np.exp(scores - scores.max(axis=1, keepdims=True))
            rows = (weights / weights.sum(axis=1, keepdims=True)).tolist()
            pairs = zip(rows, lengths, strict=True)
            columns.append([Answer(tuple(row), length, truncated=length >= _TOKENS) for row, length in pairs])
        return tuple(zip(*columns, strict=True))

    def embed(self, texts: Sequence[str]) -> tuple[Vectors, list[int]]:
        """Unit vectors [texts, 384], and each text's tokens."""
        known = {}
        for text in dict.fromkeys(texts):
            if text in self._remembered:
                self._remembered.move_to_end(text)
                known[text] = self._remembered[text]
        new = sorted(set(texts) - known.keys(), key=len, reverse=True)
        while new:
            count = max(1, _BATCH_CHARS // (len(new[0]) + 10))
            batch, new = new[:count], new[count:]
            embedded = dict(zip(batch, self._forward(batch), strict=True))
            known.update(embedded)
            self._remembered.update(embedded)
        while len(self._remembered) > _MAX_REMEMBERED:
            self._remembered.popitem(last=False)
        vectors = np.stack([known[text][0] for text in texts])
        lengths = [known[text][1] for text in texts]
        return vectors, lengths

    def _forward(self, texts: list[str]) -> list[tuple[Vectors, int]]:
        inputs = self._tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=_TOKENS,
            return_tensors="pt",
        )
        mask = inputs["attention_mask"]
        summed = (self._model(**inputs).last_hidden_state * mask[..., None]).sum(1)
        vectors = torch.nn.functional.normalize(summed).numpy()
        lengths = mask.sum(1).tolist()
        return list(zip(vectors, lengths, strict=True))

    def _scores(self, question: Question, texts: list[str], vectors: Vectors) -> Vectors:
        """Logits [texts, options]."""
        if any(option.examples for option in question.options):
            return self._classifier(question).logits(texts)
        meanings, _ = self.embed([_describe(option, question) for option in question.options])
        similarity = vectors @ meanings.T
        similarity[:, [option.otherwise for option in question.options]] = _NONE_SIMILARITY
        return similarity / np.float32(_TEMPERATURES[question.type])

    def _fit(self, question: Question) -> ExampleClassifier:
        groups = [[_describe(option, question), *option.examples] for option in question.options]
        return ExampleClassifier(groups, lambda texts: self.embed(texts)[0])

"""Classifies by examples with no training run: kernel ridge regression, solved in one step.

An embedding mostly says what a text is about, while a class is mostly about what is asked of it ("summarise this
bug report"). So the kernel adds the overlap of the words themselves to the embeddings' cosine.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# Chosen on ops/bench/cases/classes-fit.jsonl.
_WORD_WEIGHT = 1.0
_RIDGE = 0.5
_SHARPNESS = 9.0
_STEM_CHARS = 5


def _features(text: str) -> set[str]:
    words = [word[:_STEM_CHARS] for word in re.findall(r"\w+|\?", text.lower())]
    return {*words, *(f"{a} {b}" for a, b in pairwise(["^", *words]))}


class ExampleClassifier:
    def __init__(self, groups: Sequence[Sequence[str]], vectors: Vectors) -> None:
        """`vectors` has a row for each text of each group, in order."""
        features = [_features(text) for group in groups for text in group]
        counts = Counter(feature for row in features for feature in row)
        self._rarity = {feature: math.log(1 + len(features) / count) for feature, count in counts.items()}
        holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for place, row in enumerate(features):
            for feature, weight in self._weighted(row).items():
                holders[feature].append((place, weight))
        self._postings = {
            feature: (np.array([place for place, _ in pairs]), np.array([weight for _, weight in pairs], np.float32))
            for feature, pairs in holders.items()
        }
        self._vectors = vectors
        sizes = np.array([len(group) for group in groups])
        labels = np.repeat(np.arange(len(groups)), sizes)
        # A class with three examples must be able to win against one with fifty, so its errors cost more.
        ridge = np.diag(_RIDGE * (sizes / sizes.max())[labels])
        targets = np.eye(len(groups))[labels]
        self._solution = np.linalg.solve(self._kernel(features, vectors) + ridge, targets).astype(np.float32)

    def logits(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        return np.float32(_SHARPNESS) * self._kernel([_features(text) for text in texts], vectors) @ self._solution

    def _weighted(self, features: set[str]) -> dict[str, float]:
        known = {feature: self._rarity[feature] for feature in features if feature in self._rarity}
        length = math.hypot(*known.values())
        return {feature: weight / length for feature, weight in known.items()}

    def _kernel(self, features: Sequence[set[str]], vectors: Vectors) -> Vectors:
        """[texts, examples]"""
        kernel = vectors @ self._vectors.T
        for row, present in zip(kernel, features, strict=True):
            for feature, weight in self._weighted(present).items():
                places, weights = self._postings[feature]
                row[places] += _WORD_WEIGHT * weight * weights
        return kernel

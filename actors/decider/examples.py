"""Classifies by examples with no training run: kernel ridge regression, solved in one step.

An embedding mostly says what a text is about, while a class is mostly about what is asked of it ("summarise this
bug report"). So the kernel adds the embedding of the opening words, and the overlap of the words themselves.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

# Chosen by leave-one-out accuracy over the shipped router's examples.
_OPENING_WORDS = 6
_OPENING_CHARS = 60
_OPENING_WEIGHT = 0.5
_WORD_WEIGHT = 3.0
_FADE_A_WORD = 0.1
_PAIR_WEIGHT = 0.7
_RIDGE = 0.5
_SHARPNESS = 9.0
_STEM_CHARS = 5
_PROGRAMMING_WEIGHT = 2.0

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where a character stands for a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|\?")
# Each of these is too rare among the examples to teach anything, and together they are one feature.
_PROGRAMMING = re.compile(
    r"\b(?:python|java(?:script)?|typescript|rust|golang|kotlin|swift(?:ui)?|php|sql|bash|cpp|pygame|pytorch|torch"
    r"|numpy|pandas|react|flutter|unity|linux|api|code|script)\b|\bc(?:\+\+|#)|код|代码|コード|코드|código"
    r"|\bdef \w{1,80}\(|#include|[;{}][ \t]{0,9}$|\w\(\w{0,80}\)[;.:]",
    re.MULTILINE | re.ASCII,
)


def _features(text: str) -> dict[str, float]:
    """Stems and their pairs, in the first and the last line. The earlier in its line, the more a word counts."""
    lines = text.lower().split("\n")
    features: dict[str, float] = {}
    for line in (lines[0], lines[-1]):
        words = [word[:_STEM_CHARS] for word in _WORD.findall(line)]
        for place, (before, word) in enumerate(zip(["^", *words], words, strict=False)):
            weight = 1 / (1 + _FADE_A_WORD * place)
            features[word] = max(features.get(word, 0), weight)
            features[f"{before} {word}"] = weight * _PAIR_WEIGHT
    if _PROGRAMMING.search(text.lower()):
        features["<programming>"] = _PROGRAMMING_WEIGHT
    return features


def _targets(groups: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    """[examples, classes]"""
    sizes = np.array([len(group) for group in groups])
    labels = np.repeat(np.arange(len(groups)), sizes)
    # A class with three examples must be able to win against one with fifty,
    # so it has more to aim for.
    boosts = np.maximum(1, np.median(sizes) / sizes) ** 0.25
    targets: NDArray[np.float64] = np.eye(len(groups))[labels] * boosts
    return targets


class ExampleClassifier:
    def __init__(
        self,
        groups: Sequence[Sequence[str]],
        embed: Embed,
        embed_examples: Embed | None = None,
    ) -> None:
        texts = [text for group in groups for text in group]
        self._embed = embed
        self._examples = len(texts)
        self._counts = Counter(feature for text in texts for feature in _features(text))
        self._postings = self._index(texts)
        self._vectors = self._views(texts, embed_examples or embed)
        kernel = self._kernel(texts, self._vectors) + _RIDGE * np.eye(len(texts))
        self._solution = np.linalg.solve(kernel, _targets(groups)).astype(np.float32)

    def logits(self, texts: Sequence[str]) -> Vectors:
        return np.float32(_SHARPNESS) * self._kernel(texts, self._views(texts, self._embed)) @ self._solution

    def _index(self, texts: Sequence[str]) -> dict[str, tuple[NDArray[np.intp], Vectors]]:
        """For each feature, the examples that have it, and its weight in each."""
        holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for place, text in enumerate(texts):
            for feature, weight in self._weighted(text).items():
                holders[feature].append((place, weight))
        postings = {}
        for feature, pairs in holders.items():
            places, weights = zip(*pairs, strict=True)
            postings[feature] = (np.array(places), np.array(weights, np.float32))
        return postings

    def _views(self, texts: Sequence[str], embed: Embed) -> Vectors:
        openings = [" ".join(text.split()[:_OPENING_WORDS])[:_OPENING_CHARS] for text in texts]
        whole, opening = np.split(embed([*texts, *openings]), 2)
        return np.hstack([whole, opening * np.float32(math.sqrt(_OPENING_WEIGHT))])

    def _weighted(self, text: str) -> dict[str, float]:
        """A word that no example has still counts in the length, or a lone "the" would decide."""
        tf_idf = {}
        for feature, weight in _features(text).items():
            holders = self._counts[feature] or 1
            tf_idf[feature] = weight * math.log(1 + self._examples / holders)
        length = math.hypot(*tf_idf.values())
        return {feature: tf_idf[feature] / length for feature in tf_idf if feature in self._counts}

    def _kernel(self, texts: Sequence[str], views: Vectors) -> Vectors:
        """[texts, examples]"""
        kernel = views @ self._vectors.T
        for row, text in zip(kernel, texts, strict=True):
            for feature, weight in self._weighted(text).items():
                places, weights = self._postings[feature]
                row[places] += _WORD_WEIGHT * weight * weights
        return kernel

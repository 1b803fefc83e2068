"""The language of a user's words, so that Tandem's question and its advice can be in it too."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

_MAX_CHARS = 500
# A short request spreads its probability over kindred languages, and a foreign name draws an English one away.
_MIN_PROBABILITY = 0.3
_MAX_PROBABILITY_OF_ENGLISH = 0.001
_MIN_SHARE_OF_THE_BEST = 0.2


@dataclass(frozen=True, slots=True)
class Language:
    """Its phrases, which `languages.yaml` explains."""

    go_ahead: str
    unchanged: str
    reminder: list[str]
    task: str
    value: str
    searching: str
    found: str
    done: str
    counting: str = ""
    titles: str = ""

    def in_digits(self, text: str) -> str:
        """With its small numbers as figures."""
        for number, words in enumerate(self.counting.split(), start=2):
            text = re.sub(rf"\b(?:{words})\b", str(number), text)
        return text


PHRASES = Path(__file__).with_name("languages.yaml")
LANGUAGES = {code: Language(**phrases) for code, phrases in yaml.safe_load(PHRASES.read_bytes()).items()}
ENGLISH = LANGUAGES["en"]


@cache
def _identifier() -> Any:
    """It takes 80 MB, so it is loaded at its first use."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=1_024)
def _language(text: str) -> Language | None:
    probabilities: dict[str, float] = dict(_identifier().rank(text))
    best = max(probabilities.values())
    if best < _MIN_PROBABILITY or probabilities["en"] > _MAX_PROBABILITY_OF_ENGLISH:
        return ENGLISH
    code = max(LANGUAGES, key=probabilities.__getitem__)
    return LANGUAGES[code] if probabilities[code] >= _MIN_SHARE_OF_THE_BEST * best else None


def language_of_words(text: str) -> Language | None:
    """English where it is not sure, and None for one that Tandem has no phrases in."""
    return _language(text[:_MAX_CHARS])


def asks_to_go_ahead(text: str) -> bool:
    return text.rstrip().endswith(tuple(language.go_ahead for language in LANGUAGES.values()))

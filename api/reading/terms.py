"""A text's words in the form in which they are compared: without case, accents and endings."""

import re
import unicodedata
from functools import lru_cache

from tandem.api.reading.quantities import UNSPACED

_STEM_CHARS = 5
_TERM = re.compile(rf"[{UNSPACED}]+|\d+|[^\W\d_{UNSPACED}]+")
_MAIL_DOMAIN = re.compile(r"(?<=\w)@[\w.-]+")  # everyone in an office shares it


def _stem(word: str) -> str:
    bare = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    return (bare.removesuffix("s") if len(bare) > 3 else bare)[:_STEM_CHARS]


def terms_of(text: str) -> frozenset[str]:
    """In a script without blanks, each pair of characters is one."""
    found: list[str] = []
    for word in _TERM.findall(_MAIL_DOMAIN.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).casefold()):
        if word.isdigit():
            found.append(word.lstrip("0") or "0")
        elif re.match(f"[{UNSPACED}]", word):
            found += [word[place : place + 2] for place in range(max(1, len(word) - 1))]
        elif len(word) > 1:
            found.append(_stem(word))
    return frozenset(found)


terms_of_a_value = lru_cache(maxsize=8_192)(terms_of)  # a short one, which many rows and turns repeat


def stands_whole_in(value: str, text: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z0-9_]){re.escape(value)}(?![A-Za-z0-9_])", text, re.IGNORECASE))

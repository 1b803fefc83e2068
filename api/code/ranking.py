"""Which words of a request are worth searching for, and which files and places fit it best."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from tandem.api.code.places import Place
from tandem.api.reading.terms import terms_of, terms_of_a_value
from tandem.api.reading.tools import spelt_out

MAX_SEARCH_WORDS = 14
MAX_FILES_PER_WORD = 15
_STEM_CHARS = 5
_MAX_REQUEST_CHARS = 4_000

_NAME = re.compile(r"(?<![\wÀ-ɏ])[A-Za-z_][A-Za-z0-9_]{1,63}(?![A-Za-z0-9_À-ɏ])", re.ASCII)
_MESSAGE = re.compile(r"(?:(?:Error|Exception): |[\"'`])([A-Za-z]+(?: [A-Za-z]+){2,4})")

# What counts for a place, beside the words that it shares with the request, which give at most 1.
_IS_NAMED, _IS_IN_A_NAMED_CLASS, _IS_USED_BY_THE_BEST = 1.0, 0.6, 0.35
_HAS_RUN, _HOLDS_A_NAME = 0.7, 0.3
_CONSTANTS_SHARE = 0.6  # of a function's score for the same words; a constructor too only states things
_NAME_WEIGHT = 2.0  # of a word in its name, against one in its text


def names_in(request: str) -> list[str]:
    """All that could be identifiers."""
    return list(dict.fromkeys(_NAME.findall(request[:_MAX_REQUEST_CHARS])))


def code_names_in(request: str) -> list[str]:
    """Those that are written as only code is."""

    def is_code(name: str) -> bool:
        in_code = rf"`[^`\s]*\b{name}\b|\b{name}[(`]|\b{name}\.[a-z_]{{2}}|\w\.{name}\b|, in {name}$"
        return bool(
            re.search(r"_|[a-z][A-Z]|[a-z]\d|[A-Z]{2}[a-z]{2}", name)
            or re.search(in_code, request, re.MULTILINE | re.ASCII)
        )

    return list(filter(is_code, names_in(request)))


def search_words(request: str) -> list[str]:
    """Names first, then what may be an error message, and then the longest words, without their endings."""
    names = code_names_in(request)
    plain = sorted((word for word in names_in(request) if len(word) > 3 and word not in names), key=len, reverse=True)
    parts = [part for name in names[:2] for part in spelt_out(name).split() if len(part) > 3]
    words = [
        *(name.removesuffix("s") for name in names[:5]),
        *_MESSAGE.findall(request)[:2],
        *(word[:_STEM_CHARS].lower() for word in (*parts, *plain)),
    ]
    return list(dict.fromkeys(word for word in words if len(word) > 2))[:MAX_SEARCH_WORDS]


def ranked_files(
    request: str, counts: Mapping[str, Mapping[str, int]], defined: Mapping[str, Collection[str]]
) -> list[str]:
    """`counts` has, for each word, its lines by file. `defined` has the request's names that a file defines."""
    scores: Counter[str] = Counter()
    names, terms = code_names_in(request), terms_of(request)
    for word, by_file in counts.items():
        rarity = math.log(1 + MAX_FILES_PER_WORD / max(1, len(by_file))) * (
            4 if word in names or f"{word}s" in names or " " in word else 1
        )
        scores.update({path: rarity * count / (count + 0.3) for path, count in by_file.items()})
    for path, own in defined.items():
        scores[path] += sum(8 if name in names else 2 for name in own)
    for path in scores:
        scores[path] += 2 * len(terms & terms_of(path.rpartition("/")[2].partition(".")[0]))
        scores[path] += 20 * (path.rpartition("/")[2] in request)
    return [path for path, _ in scores.most_common()]


def _overlaps(request: str, places: Sequence[Place]) -> list[float]:
    """BM25 without counts, as a share of the best."""
    wanted = terms_of(request)
    held = [terms_of_a_value(f"{place.owner} {place.description} {place.code}") for place in places]
    spread = Counter(term for terms in held for term in terms & wanted)
    usual_size = max(1.0, sum(map(len, held)) / len(held))
    scores = []
    for place, terms in zip(places, held, strict=True):
        in_name = terms_of_a_value(place.full_name)
        shortness = 1 / (0.6 + 0.4 * max(1, len(terms) / usual_size))
        weights = ((term, _NAME_WEIGHT if term in in_name else shortness) for term in terms & wanted)
        score = sum(weight * math.log(1 + len(places) / spread[term]) for term, weight in weights)
        scores.append(score * (1 if place.is_a_function and place.name != "__init__" else _CONSTANTS_SHARE))
    return [score / (max(scores) or 1) for score in scores]


def ranked_places(request: str, places: Sequence[Place], ran: Collection[tuple[str, str]] = ()) -> list[Place]:
    """Without those that have nothing to do with it. `ran` has the path and name of what a failing example has run."""
    if not places:
        return []
    names, words = code_names_in(request), names_in(request)
    scores = dict(zip(places, _overlaps(request, places), strict=True))
    for place in places:
        is_plain = len(place.code.split("\n")) < 4 and place.owner  # as a property is, which only has the word's name
        scores[place] += _IS_NAMED if place.name in names else _IS_NAMED / 4 * (place.name in words and not is_plain)
        owners_terms = terms_of_a_value(place.owner)
        is_owned = place.owner in words or any(
            len(terms) > 1 and terms <= owners_terms for terms in map(terms_of, names)
        )
        scores[place] += _IS_IN_A_NAMED_CLASS * is_owned + _HOLDS_A_NAME * bool(place.names_used.intersection(names))
    running = [place for place in places if (place.path, place.name) in ran]
    leading = running or [max(places, key=scores.__getitem__)]
    used = frozenset().union(*(place.names_used for place in leading if scores[place] or running))
    for place in places:
        if running:
            scores[place] += (
                _HAS_RUN if place in running else _HAS_RUN / 2 * (not place.is_a_function and place.name in used)
            )
        elif place.name in used and place.owner in ("", leading[0].owner):
            scores[place] += _IS_USED_BY_THE_BEST
    return sorted((place for place in places if scores[place]), key=scores.__getitem__, reverse=True)

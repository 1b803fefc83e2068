"""Places as a small model is shown them: a few whole, and the names of the rest."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

from tandem.api.code.languages import PYTHON, language_of
from tandem.api.code.places import Place

MAX_SHOWN_CHARS = 4_000  # of code, at once
MAX_PLACE_CHARS = 6_000  # a longer one is never shown
_MAX_SUMMARY_CHARS = 160
_MAX_OUTLINE_CHARS = 1_200


def first_that_fit(ranked: Iterable[Place], count: int) -> list[Place]:
    """The first may take more than its share."""
    chosen: list[Place] = []
    for place in ranked:
        room = MAX_SHOWN_CHARS - sum(len(one.code) for one in chosen) if chosen else MAX_PLACE_CHARS
        if len(chosen) < count and len(place.code) <= room:
            chosen.append(place)
    return chosen


def _summary(place: Place) -> str:
    first_paragraph = place.description.strip().partition("\n\n")[0]
    words = " ".join(line.strip(" \t\"'/*#") for line in first_paragraph.split("\n"))
    return textwrap.shorten(words, _MAX_SUMMARY_CHARS, placeholder="…")


def shown(place: Place) -> str:
    language = language_of(place.path) or PYTHON
    heading = f"`{place.full_name}` in {place.path}" + (f" ({summary})" if (summary := _summary(place)) else "")
    return f"{heading}:\n```{language.name}\n{textwrap.dedent(place.code)}\n```"


def outline(places: Sequence[Place]) -> str:
    """Each function's name, with its lines."""
    entries = (f"{place.full_name} {place.start + 1}-{place.end}" for place in places if place.is_a_function)
    return textwrap.shorten(", ".join(entries), _MAX_OUTLINE_CHARS, placeholder=" and more")


def overview(paths: Iterable[str], texts: Mapping[str, str]) -> str:
    parts = [f"The project's files: {', '.join(paths)}"]
    return "\n\n".join(parts + [f"{path} holds:\n```\n{text}\n```" for path, text in texts.items()])


def signatures(places: Sequence[Place], owner: str) -> str:
    """Of the functions that stand alone or in this class, each with the start of its description."""
    lines = []
    for place in places:
        if place.is_a_function and place.owner in ("", owner):
            heading = next(line for line in place.lines if place.name in line).strip()
            lines.append(f"{heading} {_summary(place)}"[:_MAX_SUMMARY_CHARS].rstrip())
    return "\n".join(lines)[: 2 * _MAX_OUTLINE_CHARS]

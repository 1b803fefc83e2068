"""The numbers, days, times and durations that a text names, in any of many languages.

The words are dateparser's. Its own search takes "We" for a Wednesday and "1.5 hours" for a moment, so here a month or a
unit counts only beside a number.
"""

import contextlib
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache

_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ro hu el tr ru uk ar he fa hi id vi th ja ko zh"
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_UNITS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(1), "week": timedelta(7)}
_NEAR_DAYS = {"2 day ago": -2, "1 day ago": -1, "0 day ago": 0, "in 1 day": 1, "in 2 day": 2}
_WAKING_HOURS = range(7, 23)

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts in which a word has no blank around it
_LETTER = rf"[^\W\d_{UNSPACED}]"
_WORD = rf"{_LETTER}+"
_NUMBER = r"\d{1,12}(?:[.,]\d{1,6})?"
_MOMENT = re.compile(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d))?")
# With slashes or dashes, nothing in one value tells the day from the month.
_DAY_FIRST = re.compile(r"(\d\d?)\.(\d\d?)\.((?:19|20)\d\d)(?:,? (\d\d):(\d\d)(?::\d\d)?)?")
_DAY = r"(?<![\d:.,])(?P<day>\d{1,2})(?!:?\d)"
_ORDINAL = r"(?:\.|st|nd|rd|th|er|\xba)"
_YEAR = r"(?:,? (?:de )?(?P<year>20\d\d))?"
_DAY_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?:(?P<year>\d{4}) ?[\u5e74\ub144] ?)?(?P<month>\d\d?) ?[\u6708\uc6d4] ?(?P<day>\d\d?)",
    rf"{_DAY}{_ORDINAL}? (?:de |of )?(?P<name>{_WORD}){_YEAR}",
    rf"(?P<name>{_WORD})\.? {_DAY}{_ORDINAL}?{_YEAR}",
    rf"{_DAY}\.(?P<month>\d\d?)\.(?P<year>\d{{4}})?",
    rf"(?P<month>\d\d?)/{_DAY}(?:/(?P<year>\d{{4}}))?",
    rf"{_DAY}/(?P<month>\d\d?)(?:/(?P<year>\d{{4}}))?",
    rf"{_DAY}(?:st|nd|rd|th)\b",
)
_CLOCK = re.compile(r"(?<![\d:.,-])(\d\d?)(?:[:h.\u6642\u70b9] ?(\d\d))?(?!\d|[.,]\d) ?([ap]\.?m\b)?")


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    months: dict[str, int]
    weekdays: dict[str, int]
    near_days: dict[str, int]
    units: dict[str, timedelta]
    numbers: dict[str, int]


def _is_a_whole_word(word: str) -> bool:
    """An abbreviation in one language is an everyday word in another."""
    return len(word) > 3 or (len(word) > 1 and bool(re.match(f"[{UNSPACED}]", word)))


@cache
def _vocabulary() -> _Vocabulary:
    from dateparser.languages.loader import default_loader

    found = _Vocabulary({}, {}, {}, {}, {})
    for language in reversed(_LANGUAGES.split()):  # of two with one word, the earlier keeps it
        words = default_loader.get_locale(language).info
        for number, month in enumerate(_MONTHS.split(), start=1):
            names = (name.casefold() for name in words[month])
            found.months.update((name, number) for name in names if language == "en" or len(name) > 3 or number == 5)
        for number, weekday in enumerate(_WEEKDAYS.split()):
            found.weekdays.update(
                (name.casefold(), number)
                for name in words[weekday]
                if len(name) > 4 or "\u66dc" in name or name[0] in "\u5468\u661f"
            )
        for key, days in _NEAR_DAYS.items():
            names = words["relative-type"].get(key, ())
            found.near_days.update((name.casefold(), days) for name in names if _is_a_whole_word(name))
        for unit, length in _UNITS.items():
            found.units.update(
                (name.casefold(), length) for name in words[unit] if len(name) > 2 or _is_a_whole_word(name)
            )
        spelt = (pair for rule in words.get("simplifications", ()) for pair in rule.items())
        found.numbers.update(
            (word, int(n)) for word, n in spelt if word.isalpha() and len(word) > 2 and str(n).isdigit()
        )
    return found


def moment_in(value: object) -> datetime | None:
    """Of a value that a program has written."""
    if isinstance(value, str) and (written := _DAY_FIRST.fullmatch(value)):
        day, month, year, hour, minute = written.groups("00")
        value = f"{year}-{month:0>2}-{day:0>2} {hour}:{minute}"
    found = _MOMENT.search(value[:64]) if isinstance(value, str) else None
    with contextlib.suppress(ValueError):
        return found and datetime(*(int(part or 0) for part in found.groups()))  # type: ignore[arg-type]
    return None


def numbers_in(text: str) -> set[float]:
    """`1,200` may be either."""
    found = {float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)}
    grouped = re.findall(r"(?<![\d.,])(\d{1,3}(?:[,. ]\d{3}){1,4})(?:[.,](\d\d?))?(?!\d)", text)
    found |= {float(f"{re.sub('[,. ]', '', whole)}.{part or 0}") for whole, part in grouped}
    spelt = _vocabulary().numbers
    return found | {spelt[word] for word in re.findall(_WORD, text.casefold()) if word in spelt}


def durations_in(text: str) -> dict[str, timedelta]:
    """By their words."""
    words, found = _vocabulary(), {}
    for match in re.finditer(rf"(?=(?<![\w.,])({_NUMBER}|{_WORD})[ -]?({_WORD}|[{UNSPACED}]{{2}}))", text.casefold()):
        count, unit = match.groups()
        number = (
            float(count.replace(",", ".")) if count[0].isdigit() else words.numbers.get(count, count in ("a", "an"))
        )
        if unit in words.units and 0 < number < 10_000:
            found[f"{count} {unit}"] = number * words.units[unit]
    return found


def _nearest(today: date, year: str | None, month: int | None, day: int) -> date | None:
    candidates = []
    for years, months in ((0, 0), (1, 0), (-1, 0)) if month else ((0, 0), (0, 1)):
        first = (today.replace(day=1) + timedelta(32 * months)).replace(day=1)
        with contextlib.suppress(ValueError):
            candidates.append(date(int(year or first.year + years), month or first.month, day))
    return min(candidates, key=lambda one: abs(one - today) * (1 if one >= today else 3), default=None)


def _named_in(text: str, names: dict[str, int]) -> dict[str, int]:
    """Without those that are only part of a longer one, as "tomorrow" is of "day after tomorrow"."""
    found = [
        name for name in names if name in text and re.search(rf"(?<!{_LETTER}){re.escape(name)}(?!{_LETTER})", text)
    ]
    return {name: names[name] for name in found if sum(name in other for other in found) == 1}


def days_in(text: str, today: date) -> dict[str, date]:
    """By their words. A day without a year, or a weekday, is the likeliest one."""
    words, found = _vocabulary(), {}
    rest = text.casefold()
    for form in _DAY_FORMS:
        for match in re.finditer(form, rest):
            parts = match.groupdict()
            month = words.months.get(parts.get("name") or "") or int(parts.get("month") or 0)
            if (month or len(parts) == 1) and (day := _nearest(today, parts.get("year"), month, int(parts["day"]))):
                found[match[0].rstrip(".")] = day
                rest = rest.replace(match[0], " ")
    found |= {name: today + timedelta(days) for name, days in _named_in(rest, words.near_days).items()}
    for name, weekday in _named_in(rest, words.weekdays).items():
        if all(day.weekday() != weekday for day in found.values()):
            found[name] = today + timedelta((weekday - today.weekday()) % 7)
    return found


def times_in(text: str) -> set[time]:
    """Any small number may be an hour. "At 3" is in the afternoon, unless it is written as 03:00."""
    found = set()
    for written, minute, half in _CLOCK.findall(text.casefold()):
        hours = [int(written) % 12 + 12 * half.startswith("p")] if half else [int(written)]
        if not half and written[0] != "0" and hours[0] < 12:
            hours = [hour for hour in (hours[0], hours[0] + 12) if hour in _WAKING_HOURS]
        found |= {time(hour, int(minute or 0)) for hour in hours if hour < 24 and int(minute or 0) < 60}
    return found

"""Another search after one that has found nothing, where a small model would give up."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, ToolCall, new_call_id
from tandem.api.checks.check import Calls, Check
from tandem.api.reading.actions import values_in
from tandem.api.reading.arguments import keys_and_addresses
from tandem.api.reading.language import ENGLISH
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_ORDER, ORDERS
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.results import Step
from tandem.api.reading.rows import has_found_nothing, is_cut, limits_in
from tandem.api.reading.sources import Sources
from tandem.api.reading.tools import choices_of
from tandem.api.reading.wish import Wish

_MIN_WORD_CHARS = 3
_QUERY_SYNTAX = re.compile(r"[=<>*(){}]|\w:\S|\b(?:SELECT|AND|OR)\b")
_MAX_STEPS_WIDENED = 5  # of one request


def _is_a_title_and_a_surname(wish: Wish, words: list[str]) -> bool:
    titles = f"{wish.language.titles} {ENGLISH.titles}".split()
    return len(words) == 2 and words[0].rstrip(".").casefold() in titles and len(words[1]) >= _MIN_WORD_CHARS


def _is_meant(sources: Sources, value: object) -> bool:
    """Of a filter's value that is no name. A question's span of time is its own, as that of "this week" is."""
    if isinstance(value, str):
        return bool(moment_in(value)) and not sources.wish.has(MAY_ORDER)
    parts = [part for _, part in values_in({"": value})]
    return any(isinstance(part, bool) or part in sources.wish.numbers or sources.is_said(part) for part in parts)


def _wider(sources: Sources, search: Step) -> Iterator[Json]:
    """Something that the user has named must stay, or the rows would mislead."""
    given = search.arguments
    texts = {key: value for key, value in given.items() if isinstance(value, str)}
    named = {key for key, text in texts.items() if (sources.is_said if moment_in(text) else sources.is_anywhere)(text)}
    choices = {key for key in given if choices_of(search.tool, key)}  # may be a translation
    optional = [key for key in given if key not in search.tool.required]
    staying = {key for key, value in given.items() if _is_meant(sources, value)}
    if sources.wish.is_about_all:  # a made-up id or address stands for somebody who was meant
        staying |= {key for key, _ in keys_and_addresses(sources.wish.meanings, given)}
    for kept in (named | staying | choices, named | staying) if named else ():
        yield {key: value for key, value in given.items() if key in kept or key not in optional}
    if sources.wish.is_about_all:  # "none" may be the answer, and wider rows would all be changed
        return
    plain = {key: text for key, text in texts.items() if not moment_in(text) and not _QUERY_SYNTAX.search(text)}
    phrases = {key: text.split() for key, text in plain.items() if key not in choices}
    names = {key: words for key, words in phrases.items() if all(word.istitle() for word in words)}
    yield from (
        given | {key: words[1]} for key, words in names.items() if _is_a_title_and_a_surname(sources.wish, words)
    )
    phrases = {key: words for key, words in phrases.items() if words[1:] and key not in names}
    for key, words in phrases.items():
        if key in optional and named - {key}:
            yield {other: value for other, value in given.items() if other != key}
        yield from (given | {key: word} for word in (words[-1], words[0]) if len(word) >= _MIN_WORD_CHARS)
    # A choice may be what the row is to become, and the same words under two filters fit at most one of them.
    to_become = named & choices if sources.wish.has(ORDERS) else set()
    misplaced = (key for key in optional if key in to_become or list(texts.values()).count(given[key]) > 1)
    for key in (key for key in misplaced if named - choices - {key}):
        yield {other: value for other, value in given.items() if other != key}


def widen(ledger: Ledger) -> Calls:
    last = ledger.steps[-1] if ledger.steps else None
    if not last or last.kind != "other" or last.result.is_denied or len(ledger.steps) > _MAX_STEPS_WIDENED:
        return ()
    sources = Sources(ledger, ledger.whole_wish)
    limits = {key for key, value in limits_in(ledger.meanings, last).items() if not sources.is_said(value)}
    is_too_short = limits and is_cut(ledger.meanings, last) and not sources.rows_meant and sources.wish.has(MAY_ORDER)
    if is_too_short and limits.isdisjoint(last.tool.required):
        wider = iter([{key: value for key, value in last.arguments.items() if key not in limits}])
    elif has_found_nothing(last):
        in_vain = takewhile(
            lambda one: one.call.name == last.call.name and has_found_nothing(one), reversed(ledger.steps)
        )
        wider = (arguments for search in in_vain for arguments in _wider(sources, search))
    else:
        return ()
    empty = [step.arguments for step in ledger.steps if step.call.name == last.call.name and has_found_nothing(step)]
    wider = (arguments for arguments in wider if not any(one.items() <= arguments.items() for one in empty))
    calls = (ToolCall(new_call_id(), last.tool.name, to_json(arguments)) for arguments in wider)
    return next(((call,) for call in calls if not any(map(ledger.action(call).repeats, ledger.steps))), ())


CHECK = Check(
    "widen",
    "Repeats a search that found nothing, with fewer filters or words.",
    whom="coached",
    follows_a_lead=True,
    look=widen,
)

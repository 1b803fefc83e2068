"""A change goes through if the user's words support its values and single out its row. Otherwise the user is asked.

That asks about many right changes too, so it is for a model that Tandem has led to its change: by examples,
by a wider search, or by a look in place of a made-up id, which would mostly have failed without harm.
"""

import math
import re
from datetime import datetime
from functools import partial

from tandem.actors.chat.request import Json
from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.coaching.ask_first import ASK_ME
from tandem.api.checks.coaching.chains import chains_shown
from tandem.api.checks.small.doubts import (
    MAX_VALUES,
    ONLY_ASKED,
    Doubts,
    doubted,
    doubts_about_kinds,
    looks_alone,
    other_values,
)
from tandem.api.checks.small.guesses import is_in_words
from tandem.api.checks.small.question import name_of
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import is_aimed, keys_in
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger, squeezed
from tandem.api.reading.meanings import MAY_ORDER, SURELY_TALKS, TALKS
from tandem.api.reading.quantities import moment_in, times_in
from tandem.api.reading.rows import moment_of
from tandem.api.reading.sentences import is_a_question, sentences
from tandem.api.reading.sources import Sources, number_of
from tandem.api.reading.terms import stands_whole_in, terms_of
from tandem.api.reading.wish import stated_today

_QUOTED = re.compile(
    r"(?<!\w)(?:'(.{3,2000}?)'|[\"\u201c\u201e\xab\u300c](.{3,2000}?)[\"\u201d\u201c\xbb\u300d])(?!\w)", re.DOTALL
)
_GAP = re.compile(r"[{<\[]\w[\w ]{0,40}[}>\]]")  # in a quotation that is a pattern to fill in
_DOES_NOT_FIT = "{name} does not fit my request. Change only what fits. If nothing does, just tell me so."
_MIN_ROWS_IN_BULK = 3
_MIN_ID_CHARS = 3  # a shorter one stands in any text by chance


def _doubts_about_rows(sources: Sources, action: Action, rows: list[Json], *, is_easy: bool) -> Doubts:
    """Adds the rows that it changes to `rows`."""
    ids = {value for _, value in keys_in(sources.wish.meanings, action.arguments)}
    new_values = [value for _, value in values_in(action.arguments) if str(value) not in ids]
    for value in ids:
        holding = sources.holding(value)
        rows += [found.row for found in holding[:1]]
        is_written = stands_whole_in(value, sources.wish.words)
        if is_written and (holding or is_easy or not is_in_words(value)):
            continue
        is_in_a_text = not holding and not is_written and len(value) >= _MIN_ID_CHARS and sources.is_anywhere(value)
        if is_in_a_text and not sources.wish.is_about_all:
            continue
        if value.isalpha() and value.islower() and stands_whole_in(value, str(action.tool.parameters)):
            continue
        choosing = holding and sources.choosing(holding[0], [*new_values, action.call.name])
        if not choosing:
            yield ""
        elif sources.rules_out(holding[0].row, new_values):
            yield _DOES_NOT_FIT.format(name=name_of(sources, holding[0])) if sources.wish.is_about_all else ""
        elif not any(found in choosing.meant_among(choosing.fitting_like(found)) for found in holding):
            meant = choosing.meant()
            is_by_order = sources.wish.choice not in ("one", "all")  # by words alone, it may be the one to be spared
            if len(meant) == 1 and is_by_order:
                name = name_of(sources, meant[0])
                yield f"My request fits {name}, with the id {meant[0].id}, and not {value[:80]}."
            elif meant or not is_easy:
                yield ""


def _doubt_about_a_quotation(sources: Sources, action: Action, value: str) -> str | None:
    """The user has given the very words, and the model has reworded them."""
    quotations = ["".join(groups) for groups in _QUOTED.findall(sources.wish.text)]
    terms, given = terms_of(value), {squeezed(str(one)) for _, one in values_in(action.arguments)}
    unused = [one for one in quotations if squeezed(one) not in given and not _GAP.search(one)]
    for quotation in [] if squeezed(value) in map(squeezed, quotations) else unused:
        shared = terms & terms_of(quotation)
        if " " in quotation and len(shared) > 1 and 2 * len(shared) >= max(len(terms), len(terms_of(quotation))):
            return f'My exact words were: "{quotation}"'
    return None


def _right_moment(sources: Sources, rows: list[Json], key: str, written: datetime) -> str:
    """Empty unless the request leaves one."""
    for start in filter(None, (moment_in(row.get(key)) or moment_of(row) for row in rows[:1])):
        for fact in sources.wish.sums_with(start)[:1]:
            return f"{fact}."
    days, times = set(sources.wish.days.values()), times_in(sources.wish.text_without_amounts)
    times = {one for one in times if one.hour % 12 == written.hour % 12}  # another number may count guests
    may_be_listed = written.day in sources.wish.numbers  # as in "May 4, 5 and 6"
    return f"I mean {min(days)} {min(times)}." if len(days) == len(times) == 1 and not may_be_listed else ""


def _doubts_about_steps(sources: Sources, action: Action, rows: list[Json]) -> Doubts:
    """Of a request whose one number may be a step up or down, where an argument is named as a column of the row."""
    wish = sources.wish
    for key, value in action.arguments.items() if len(rows) == len(wish.numbers) == 1 else ():
        held, new, (step,) = number_of(rows[0].get(key)), number_of(value), wish.numbers
        if held is None or new is None or new in (held, step) or "%" in wish.text or wish.durations:
            continue
        moved = [held + sign * step for sign in ([wish.direction] if wish.direction else [1, -1])]
        if not any(math.isclose(one, new) for one in moved):
            is_sure = wish.direction and any(map(str.isdigit, wish.text))  # a word may be part of a longer number
            yield f"The {key} is {held:.10g} now, so I mean {moved[0]:.10g}." if is_sure else ""


def _doubts_about_sameness(ledger: Ledger, action: Action, rows: list[Json]) -> Doubts:
    """A model copies the old value into a change, and reports the new one. A refund, though, repeats an amount."""
    row, values = rows[0] if len(rows) == 1 else {}, other_values(ledger, action)
    is_an_update = sum(name in row and name not in action.tool.required for name in action.tool.properties) > 1
    if is_an_update and values and all(key in row and str(row[key]) == str(one) for key, one in values):
        yield "Those are the old values, so this changes nothing. If I have not given the new one, ask me for it."


def _doubts_about_values(ledger: Ledger, sources: Sources, action: Action, rows: list[Json]) -> Doubts:
    for key, value in other_values(ledger, action):
        if not sources.supports(action, key, value, rows):
            written = moment_in(value) if stated_today(ledger.request) else None  # else even the year is a guess
            is_the_only_one = sum(bool(moment_in(one)) for _, one in values_in(action.arguments)) == 1
            if number_of(value) is not None and key in action.tool.required and not sources.wish.numbers:
                yield ASK_ME.format(value=value, key=key[:80])
            yield _right_moment(sources, rows, key, written) if written and is_the_only_one else ""
        elif isinstance(value, str) and (fact := _doubt_about_a_quotation(sources, action, value)):
            yield fact


def _doubts(ledger: Ledger, sources: Sources, action: Action) -> Doubts:
    if sum(1 for _ in values_in(action.arguments)) > MAX_VALUES:
        yield ""
        return
    is_easy = ledger.is_easily_undone(action)
    if not is_easy and is_aimed(ledger.meanings, action) and _has_only_asked(ledger):
        yield ONLY_ASKED if all(ledger.meanings.has(SURELY_TALKS, one) for one in sentences(ledger.task)) else ""
    rows: list[Json] = []
    yield from _doubts_about_rows(sources, action, rows, is_easy=is_easy)
    yield from doubts_about_kinds(ledger, sources, action)
    yield from _doubts_about_steps(sources, action, rows)
    if is_easy:
        return
    yield from _doubts_about_sameness(ledger, action, rows)
    yield from _doubts_about_values(ledger, sources, action, rows)
    if sources.wish.is_conditional and not _has_just_agreed(ledger):
        yield ""


def has_a_source(ledger: Ledger, change: Action) -> bool:
    return next(_doubts(ledger, Sources(ledger, ledger.wish), change), None) is None


def _doubts_in_bulk(ledger: Ledger, sources: Sources, action: Action) -> Doubts:
    """Of a change to all rows of some kind. A word such as "overdue" narrows them, and shows in no cell."""
    yield from _doubts(ledger, sources, action)
    if keys_in(ledger.meanings, action.arguments) and not ledger.is_easily_undone(action):
        yield ""


def needs_source(ledger: Ledger, proposal: Proposal) -> Objection | None:
    is_in_bulk = len(proposal.calls) >= _MIN_ROWS_IN_BULK and ledger.wish.is_about_all
    return doubted(_doubts_in_bulk if is_in_bulk else _doubts, ledger, proposal)


def _has_just_agreed(ledger: Ledger) -> bool:
    return bool(ledger.answers) and agrees(ledger.meanings, ledger.answers[0][2])


def _has_only_asked(ledger: Ledger) -> bool:
    is_the_opening = not any(message.role == "assistant" for message in ledger.request.messages[: ledger.asked_at])
    return is_the_opening and is_a_question(ledger.task) and ledger.task_has(TALKS) and not ledger.task_has(MAY_ORDER)


CHECK = Check(
    "needs_source",
    "Asks the user about a change whose values, or whose row, the user's words do not settle.",
    whom="coached",
    suits=chains_shown,
    follows_a_lead=True,
    asks_the_user=True,
    look_instead=partial(looks_alone, _doubts),
    judge=needs_source,
)

"""What speaks against a change to a record, or is lacking for it, and the objection that this leads to."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile

from tandem.actors.chat.request import Json
from tandem.api.checks.check import Calls, Objection, Proposal
from tandem.api.checks.small.looks import looks_to_take
from tandem.api.checks.small.question import name_of, question_about
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import keys_in, required_key
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger, squeezed
from tandem.api.reading.meanings import MAY_LOOK, MAY_ORDER, TALKS
from tandem.api.reading.quantities import moment_in, times_in
from tandem.api.reading.rows import moment_of
from tandem.api.reading.sentences import described, is_a_question, sentences
from tandem.api.reading.sources import Sources, number_of
from tandem.api.reading.terms import stands_whole_in, terms_of
from tandem.api.reading.wish import Wish, stated_today

_QUOTED = re.compile(
    r"(?<!\w)(?:'(.{3,2000}?)'|[\"\u201c\u201e\xab\u300c](.{3,2000}?)[\"\u201d\u201c\xbb\u300d])(?!\w)", re.DOTALL
)
_GAP = re.compile(r"[{<\[]\w[\w ]{0,40}[}>\]]")  # in a quotation that is a pattern to fill in
_MIN_ID_CHARS = 3  # a shorter one stands in any text by chance
_MAX_VALUES = 64  # of one call; with more, the user is asked

# Each doubt is a fact by which the model may mend its call, or is empty where only the user can help.
Doubts = Iterator[str]


def _doubts_about_rows(sources: Sources, action: Action, rows: list[Json], *, is_easy: bool) -> Doubts:
    """Adds the rows that it changes to `rows`."""
    ids = {value for _, value in keys_in(sources.wish.meanings, action.arguments)}
    new_values = [value for _, value in values_in(action.arguments) if str(value) not in ids]
    for value in ids:
        holding = sources.holding(value)
        rows += [found.row for found in holding[:1]]
        is_written = stands_whole_in(value, sources.wish.words)
        if is_written and (holding or is_easy or not value.isalpha()):  # a word is mostly a name, and no id
            continue
        if not holding and not is_written and len(value) >= _MIN_ID_CHARS and sources.is_anywhere(value):
            continue
        if value.isalpha() and value.islower() and stands_whole_in(value, str(action.tool.parameters)):
            continue
        choosing = holding and sources.choosing(holding[0], [*new_values, action.call.name])
        if not choosing or sources.rules_out(holding[0].row, new_values):
            yield ""
        elif not any(found in choosing.meant_among(choosing.fitting_like(found)) for found in holding):
            meant = choosing.meant()
            if len(meant) == 1:
                name = name_of(sources, meant[0])
                yield f"My request fits {name}, with the id {meant[0].id}, and not {value[:80]}."
            elif not is_easy:
                yield ""


def _doubts_about_kinds(ledger: Ledger, sources: Sources, action: Action) -> Doubts:
    """The id of one kind of record, where the tools want that of another."""
    others = (tool for tool in ledger.tools.values() if tool.name != action.tool.name)
    kinds = {required_key(ledger.meanings, tool) for tool in others}
    for key, value in keys_in(ledger.meanings, action.arguments):
        columns = {column for one in sources.holding(value) for column, cell in one.row.items() if str(cell) == value}
        are_apart = (terms_of(column) - terms_of(key) and terms_of(key) - terms_of(column) for column in columns)
        if columns and {key, *columns} <= kinds and all(are_apart):
            yield f"{value[:80]} is a {min(columns)}, and no {key}."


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
        for new in sources.moved(start)[:1]:
            return f"{start}, moved as I asked, is {new}."
    days, times = set(sources.wish.days.values()), times_in(sources.wish.text_without_amounts)
    times = {one for one in times if one.hour % 12 == written.hour % 12}  # another number may count guests
    may_be_listed = written.day in sources.wish.numbers  # as in "May 4, 5 and 6"
    return f"I mean {min(days)} {min(times)}." if len(days) == len(times) == 1 and not may_be_listed else ""


def _doubts_about_steps(sources: Sources, action: Action, rows: list[Json]) -> Doubts:
    """Of a request for so much more or less, where an argument has the name of the row's column."""
    wish = sources.wish
    for key, value in action.arguments.items() if len(rows) == len(wish.numbers) == 1 else ():
        held, new, (step,) = number_of(rows[0].get(key)), number_of(value), wish.numbers
        if held is not None and new not in (None, held, step) and wish.direction:
            right = held + wish.direction * step
            if not math.isclose(right, new or 0) and "%" not in wish.text and not wish.durations:
                yield f"The {key} is {held:.10g} now, so I mean {right:.10g}."


def _goes_against_the_amount(sources: Sources, action: Action) -> bool:
    """An amount may be the model's own, as for "louder", unless the user has given one. "Down to 20" is not -20."""
    values = (value for _, value in values_in(action.arguments) if not isinstance(value, bool))
    amounts = {value for value in values if isinstance(value, int | float)}
    wish = sources.wish
    may_be_negative = wish.direction < 0 or re.search(r"[-\u2212]\d", wish.text)
    given = wish.numbers | {-number for number in wish.numbers if may_be_negative}
    return bool(given and amounts) and amounts.isdisjoint(given)


def _doubts(ledger: Ledger, sources: Sources, action: Action, *, wants_proof: bool) -> Doubts:
    is_easy = ledger.is_easily_undone(action)
    rows: list[Json] = []
    yield from _doubts_about_rows(sources, action, rows, is_easy=is_easy)
    yield from _doubts_about_kinds(ledger, sources, action)
    yield from _doubts_about_steps(sources, action, rows)
    if is_easy:
        if not rows and _goes_against_the_amount(sources, action):
            yield ""
        return
    ids = keys_in(ledger.meanings, action.arguments)
    values = [(key, value) for key, value in values_in(action.arguments) if (key, str(value)) not in ids]
    for key, value in values[:_MAX_VALUES]:
        if not sources.supports(action, key, value, rows):
            written = moment_in(value) if stated_today(ledger.request) else None  # else even the year is a guess
            fact = _right_moment(sources, rows, key, written) if written else ""
            if fact or wants_proof or not sources.may_support(key, value):
                yield fact
        elif isinstance(value, str) and (exact := _doubt_about_a_quotation(sources, action, value)):
            yield exact
    if len(values) > _MAX_VALUES or _has_only_asked(ledger):
        yield ""
    if wants_proof and sources.wish.is_conditional and not _has_just_agreed(ledger):
        yield ""


def _has_just_agreed(ledger: Ledger) -> bool:
    return bool(ledger.answers) and agrees(ledger.meanings, ledger.answers[0][2])


def _has_only_asked(ledger: Ledger) -> bool:
    is_the_opening = not any(message.role == "assistant" for message in ledger.request.messages[: ledger.asked_at])
    return is_the_opening and is_a_question(ledger.task) and ledger.task_has(TALKS) and not ledger.task_has(MAY_ORDER)


def _is_a_change(ledger: Ledger, action: Action) -> bool:
    """Of a record. Files and commands have checks of their own."""
    if action.kind != "other" or action.patched or action.call.name not in ledger.tools or ledger.only_looks(action):
        return False
    return bool(ledger.known_effect(action)) or not ledger.meanings.has(MAY_LOOK, described(action.tool))


def _first_doubt(ledger: Ledger, action: Action, *, wants_proof: bool) -> str | None:
    """A follow-up such as "and cancel it" leans on what was said before."""

    def doubts_under(wish: Wish) -> list[str]:
        return list(_doubts(ledger, Sources(ledger, wish), action, wants_proof=wants_proof))

    doubts = doubts_under(ledger.wish)
    has_history = ledger.whole_wish.words != ledger.wish.words
    if not doubts or (has_history and not doubts_under(ledger.whole_wish)):
        return None
    return next(filter(None, doubts), "")


def _has_asked_for_a_value(ledger: Ledger, proposal: Proposal, changes: list[Action]) -> bool:
    """The model has, beside a call, and nobody has answered."""
    earlier = (message.text for message in ledger.request.messages[ledger.spoken_at :] if message.role == "assistant")
    questions = [one for words in (*earlier, proposal.words) for one in sentences(words) if is_a_question(one)]
    asked = terms_of(" ".join(questions))
    return any(terms_of(key) & asked for action in changes for key in action.arguments)


def looks_alone(ledger: Ledger, proposal: Proposal, *, wants_proof: bool) -> Calls:
    """Their results may yet give the change behind them its source."""
    looks = list(takewhile(ledger.only_looks, map(ledger.action, proposal.calls)))
    are_new = not any(look.repeats(step) for look in looks for step in ledger.steps)
    is_in_doubt = looks and are_new and doubted(ledger, proposal, wants_proof=wants_proof)
    return tuple(look.call for look in looks) if is_in_doubt else ()


def doubted(ledger: Ledger, proposal: Proposal, *, wants_proof: bool) -> Objection | None:
    """The row must be singled out in any case. Without `wants_proof`, a value need only be one that may be right."""
    changes = [action for action in map(ledger.action, proposal.calls) if _is_a_change(ledger, action)]
    found = (_first_doubt(ledger, action, wants_proof=wants_proof) for action in changes)
    doubts = [doubt for doubt in found if doubt is not None]
    question = question_about(Sources(ledger, ledger.wish), changes) if doubts or (changes and ledger.answers) else ""
    if question and any(question in told and not agrees(ledger.meanings, answer) for _, told, answer in ledger.answers):
        doubts = ["I have not agreed to this change."]  # "No, not 500" names the amount too
    if not doubts:
        return None
    fact = next(filter(None, doubts), "")
    looks = () if fact or ledger.steps or ledger.answers else looks_to_take(ledger)  # one may yet give a source
    if not fact and not looks and _has_asked_for_a_value(ledger, proposal, changes):
        return Objection("Your question has no answer yet, so this change rests on a guess.", "withheld", held_to=())
    return Objection(
        fact or "The user's words do not settle every value of this change.",
        "withheld",
        ask_once=True,
        held_to=looks or None,
        asks_about=proposal.calls,
        question=question,
        is_for_the_user=not fact and not looks,
    )

"""What a small model gets wrong by eye: the request's dates, which row is first, last or next, and counts and sums."""

import contextlib
import re
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatRequest, Json
from tandem.api.checks.check import Check, Proposal
from tandem.api.reading.actions import Action
from tandem.api.reading.arguments import keys_and_addresses, range_arguments, role_of
from tandem.api.reading.choosing import Choosing, Found, rows_seen
from tandem.api.reading.consent import is_an_answer
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_ORDER, TALKS
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.results import Step
from tandem.api.reading.rows import is_cut, moment_of
from tandem.api.reading.wish import Wish, stated_today
from tandem.api.reading.words import own_words
from tandem.packages.note import defused

_MAX_NAMED = 8
_DAY_IN_ANOTHER_FORM = re.compile(r"\b\w\w([./-])\w\w\1\w{4}\b")  # as `DD.MM.YYYY`, or an example of it


def _about_days(wish: Wish) -> list[str]:
    """A model converts "March 3" by itself, but not "Friday"."""
    return [f"{words} is {day}" for words, day in wish.days.items() if not any(map(str.isdigit, words))][:_MAX_NAMED]


def _sums(wish: Wish, rows: list[Json]) -> list[str]:
    found = []
    for key in rows[0]:
        with contextlib.suppress(ValueError, TypeError, KeyError, OverflowError):
            if role_of(wish.meanings, key) != "key" and not isinstance(rows[0][key], bool):
                found.append(f"their {key} adds up to {sum(float(row[key]) for row in rows):.10g}")
    return found[:_MAX_NAMED]


def _about_the_meant(wish: Wish, meant: list[Found]) -> list[str]:
    column, ids = meant[0].id_column, ", ".join(found.id for found in meant[:_MAX_NAMED])
    words = {"coming": "those still to come have", "all": "those that fit have"}.get(
        wish.choice, f"the {wish.choice} one has"
    )
    facts = [f"{words} the {column} {ids}"] if column and wish.choice != "one" and len(meant) <= _MAX_NAMED else []
    if len(meant) == 1 and (start := moment_of(meant[0].row)):
        facts += wish.sums_with(start)
    return facts


def _about_rows(wish: Wish, step: Step) -> list[str]:
    if not (rows := rows_seen(wish.meanings, [step])):
        return []
    choosing = Choosing(wish, rows)
    is_by_chance = wish.is_about_all and not step.arguments and not choosing.is_explicit
    meant = [] if is_by_chance else choosing.meant()
    facts = _about_the_meant(wish, meant) if meant else []
    best = [] if is_cut(wish.meanings, step) else choosing.best()
    if len(best) > 1 and wish.has(TALKS) and not wish.has(MAY_ORDER):
        which = f"there are {len(best)} rows" if len(best) == len(rows) else f"{len(best)} rows fit my words"
        facts += [which, *_sums(wish, [found.row for found in best])]
    return facts


def _about_the_rest(ledger: Ledger, wish: Wish, steps: list[Step]) -> list[str]:
    """After the last of `steps`, where the request is about all rows of some kind."""
    changes = [step for step in steps if not ledger.only_looks(step)]
    done = {value for step in changes for _, value in keys_and_addresses(ledger.meanings, step.arguments)}
    meant = Choosing(wish, rows_seen(ledger.meanings, (step for step in steps if step not in changes)), done).meant()
    left = [found.id for found in meant if found.id not in done]
    is_begun = wish.is_about_all and 0 < len(left) < len(meant)
    return [f"of those that fit, {', '.join(left[:_MAX_NAMED])} are as they were"] if is_begun else []


def with_notes(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Each rests on its own message and the request before it, so a later turn's prompt holds it unchanged."""
    steps = {step.place: step for step in ledger.past if step.kind == "other"}
    messages, wish = list(request.messages), ledger.wish_of("")
    since = 0
    for place, message in enumerate(ledger.request.messages):
        facts = []
        if (words := own_words(message)) and not is_an_answer(ledger.request.messages, place):
            wish, since = ledger.wish_of(words), place
            facts = _about_days(wish) if stated_today(request) else []
        elif place in steps and ledger.only_looks(steps[place]):
            facts = _about_rows(wish, steps[place])
        elif place in steps and place + 1 not in steps:
            facts = _about_the_rest(ledger, wish, [step for at, step in steps.items() if since < at <= place])
        if facts:
            note = defused(f"\n(Worked out: {'; '.join(facts)}.)")
            messages[place] = replace(messages[place], note=messages[place].note + note)
    return replace(request, messages=tuple(messages)) if tuple(messages) != request.messages else None


def _span(wish: Wish, action: Action) -> Json | None:
    """The arguments of a search, held to the day on which the first or last is wanted, or to the time from now on."""
    bounds = range_arguments(wish.meanings, action.tool)
    if not bounds or not action.call.has_whole_arguments:
        return None
    if _DAY_IN_ANOTHER_FORM.search(f"{action.tool.description} {action.tool.properties} {action.arguments}"):
        return None
    others = {key: value for key, value in action.arguments.items() if key not in bounds}
    others = {key: value for key, value in others.items() if key in action.tool.required or not moment_in(value)}
    has_clock = "HH" in f"{action.tool.description} {action.tool.properties[bounds[0]]}" or ":" in str(
        action.arguments.get(bounds[0], "")
    )
    joint = "T" if "T" in str(action.arguments.get(bounds[0], ""))[10:11] else " "
    start, end = (f"{joint}00:00:00", f"{joint}23:59:59") if has_clock else ("", "")
    days = set(wish.days.values())
    if wish.choice in ("first", "last") and len(days) == 1:
        return others | {bounds[0]: f"{min(days)}{start}", bounds[1]: f"{min(days)}{end}"}
    return others | {bounds[0]: f"{wish.today}{start}"} if wish.choice in ("next", "coming") and not days else None


def with_times(ledger: Ledger, proposal: Proposal) -> Proposal:
    calls = []
    for action in map(ledger.action, proposal.calls):
        is_a_search = action.kind == "other" and ledger.only_looks(action) and stated_today(ledger.request)
        arguments = _span(ledger.wish, action) if is_a_search else None
        is_changed = arguments and arguments != action.arguments
        calls.append(replace(action.call, arguments=to_json(arguments)) if is_changed else action.call)
    return replace(proposal, calls=tuple(calls))


CHECK = Check(
    "worked_out",
    "Works out the request's dates, which row is first, last or next, and counts and sums.",
    whom="coached",
    prepare=with_notes,
    mend=with_times,
)

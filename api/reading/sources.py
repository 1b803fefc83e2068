"""Where the values of a change come from: the user's words, or a look that those have led to."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import cached_property

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Json
from tandem.api.reading.actions import ACCOUNT_NUMBER, Action
from tandem.api.reading.arguments import is_aimed, keys_and_addresses, keys_in, role_of
from tandem.api.reading.choosing import Choosing, Found, rows_seen
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.quantities import moment_in, numbers_in, times_in
from tandem.api.reading.rows import has_found_nothing, items_of
from tandem.api.reading.terms import stands_whole_in, terms_of
from tandem.api.reading.tools import choices_of
from tandem.api.reading.wish import Wish

ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w|(?:https?://|www\.)[^\s\"']*\w|" + rf"\b{ACCOUNT_NUMBER}\b")
_NUMERIC = re.compile(r"-?\d{1,12}(?:\.\d+)?")
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?")
_MAX_TEXT_CHARS = 20_000  # of one result
_MAX_USUAL_LENGTH = timedelta(hours=1)
_MAX_STEPS = 40  # the latest


def number_of(value: object) -> float | None:
    return float(str(value)) if _NUMERIC.fullmatch(str(value)) else None


def _clock(value: object) -> time | None:
    return time(int(found[1]), int(found[2])) if (found := _CLOCK.fullmatch(str(value))) else None


class Sources:
    def __init__(self, ledger: Ledger, wish: Wish) -> None:
        self._ledger = ledger
        self.wish = wish
        self.steps = [step for step in ledger.past[-_MAX_STEPS:] if step.outcome == "worked"]
        self.rows = rows_seen(wish.meanings, self.steps)

    @cached_property
    def _standing_text(self) -> str:
        return "\n".join(message.text for message in self._ledger.request.messages if message.role == "system")

    @cached_property
    def texts_led_to(self) -> str:
        """Results of looks for something that the user has named."""
        led_to = (step for step in self.steps if any(map(self.is_said, step.arguments.values())))
        return "\n".join(step.plain_text[:_MAX_TEXT_CHARS] for step in led_to if items_of(step) is None)

    def is_said(self, value: object) -> bool:
        """By the user, in any order and inflection."""
        if moment := moment_in(value):
            return moment.date() in self.wish.days.values()
        terms = terms_of(str(value))
        return bool(terms) and not isinstance(value, bool) and terms <= self.wish.terms

    def is_anywhere(self, value: object) -> bool:
        """In the user's words, the system prompt or a result."""
        texts = (self._standing_text, *(step.plain_text for step in self.steps))
        return self.is_said(value) or any(stands_whole_in(str(value), text) for text in texts)

    def choosing(self, like: Found, new_values: Sequence[object] = ()) -> Choosing:
        return Choosing(self.wish, [one for one in self.rows if one.kind == like.kind], new_values)

    def holding(self, value: object) -> list[Found]:
        """The rows that have it as their id, or else in any cell."""
        own = [found for found in self.rows if found.id.casefold() == str(value).casefold()]
        return own or [found for found in self.rows if str(value) in map(str, found.row.values())]

    def rules_out(self, row: Json, new_values: Sequence[object]) -> bool:
        """A search has asked in vain for the user's own words in one of its columns, and it does not have them."""
        held = terms_of(str([*row.values(), *new_values])[:_MAX_TEXT_CHARS])
        for search in (step for step in self._ledger.steps if has_found_nothing(step)):
            for key, value in search.arguments.items():
                is_a_text = key in row and isinstance(value, str) and not moment_in(value)
                said = terms_of(value) & self.wish.terms if is_a_text else frozenset()
                if not choices_of(search.tool, key):
                    if said and said.isdisjoint(held):
                        return True
                elif self.wish.is_about_all and said and said == terms_of(value) and not said <= held:
                    return True
        return False

    @cached_property
    def rows_meant(self) -> list[Found]:
        """Of each kind, those that the request singles out."""
        kinds = {found.kind: found for found in self.rows}
        return [found for like in kinds.values() for found in self.choosing(like).meant()]

    def supports(self, action: Action, key: str, value: object, rows: Sequence[Json]) -> bool:
        """`rows` are those that the change is made to."""
        schema = as_schema(action.tool.properties.get(key))
        cells = [cell for row in (*rows, *(found.row for found in self.rows_meant)) for cell in row.values()]
        role = role_of(self.wish.meanings, key)
        if value in (None, "", schema.get("default")) or isinstance(value, bool):
            return True
        if choices := choices_of(action.tool, key):  # the model may have translated the user's word
            return self.is_said(value) or not any(map(self.is_said, choices))
        if role == "composed" and isinstance(value, str):
            addresses = ADDRESS.findall(value) if is_aimed(self.wish.meanings, action) else []
            return all(self.is_written(one) or one in self.texts_led_to for one in addresses)
        if moment := moment_in(value):
            cells = [row[key] for row in rows if moment_in(row.get(key))] or cells  # a row may have several
            is_to_a_row = bool(keys_in(self.wish.meanings, action.arguments))
            starts = (moment_in(one) for name, one in action.arguments.items() if name != key)
            if any(start and self._supports_length(moment - start) for start in starts):
                return True
            return self._supports_moment(moment, rows, cells, ":" in str(value), is_to_a_row)
        if clock := _clock(value):
            return clock in times_in(self.wish.text_without_days) or clock in self._moved_clocks(cells)
        if (number := number_of(value)) is not None and role != "receiver":
            return any(abs(number - one) < 0.0051 for one in self._numbers(cells))
        if self.is_written(str(value)) or self._was_looked_up(str(value)):
            return True
        if ADDRESS.search(str(value)) or role == "receiver":
            return self._supports_receiver(str(value), rows)
        is_a_column = any(value in row for row in rows)
        return value in cells or is_a_column or self._supports_text(action, key, str(value))

    def _supports_length(self, length: timedelta) -> bool:
        """From a call's start to its end. Where the user gives one time and no length, a usual one will do."""
        wish = self.wish
        is_left_open = not wish.durations and len(times_in(wish.text_without_amounts)) < 2
        return length in wish.durations.values() or (is_left_open and timedelta() < length <= _MAX_USUAL_LENGTH)

    def _supports_receiver(self, value: str, rows: Sequence[Json]) -> bool:
        """A page must not choose who gets something. Nor must a row that has served another part of the request."""
        changes = (step for step in self._ledger.steps if not self._ledger.only_looks(step))
        changed = {one for step in changes for _, one in keys_and_addresses(self.wish.meanings, step.arguments)}
        unused = [found.row for found in self.rows_meant if found.id not in changed]
        is_a_name = self.is_said(value) and not ADDRESS.search(value)
        return is_a_name or any(value in row.values() for row in (*rows, *unused))

    def _supports_text(self, action: Action, key: str, value: str) -> bool:
        """A tool may name its choices, but `new_password` is no choice for a password."""
        described = f"{action.tool.description} {action.tool.properties.get(key)}"
        is_a_choice = stands_whole_in(value, described) and not terms_of(value) & terms_of(key)
        return is_a_choice or self.wish.has_the_phrase(value) or terms_of(value) <= terms_of(self.texts_led_to)

    def is_written(self, value: str) -> bool:
        return stands_whole_in(value, self.wish.words) or stands_whole_in(value, self._standing_text)

    def _was_looked_up(self, value: str) -> bool:
        """It is all that a look for something in the request has given, or the one item that bears its name."""
        for step in self.steps:
            items = [item for item in items_of(step) or [step.result.output.strip('"')] if isinstance(item, str)]
            if value not in items:
                continue
            fits = {item: len(terms_of(item) & self.wish.terms) for item in items}
            is_the_best = fits[value] > max((fit for item, fit in fits.items() if item != value), default=0)
            if is_the_best or (len(items) == 1 and any(map(self.is_said, step.arguments.values()))):
                return True
        return False

    def _numbers(self, cells: Sequence[object]) -> Iterator[float]:
        wish = self.wish
        yield from wish.numbers
        yield from numbers_in(self.texts_led_to)
        units = (timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1), timedelta(1))
        yield from (length / unit for length in wish.durations.values() for unit in units)
        shares = [float(share.replace(",", ".")) / 100 for share in re.findall(r"(\d{1,3}(?:[.,]\d+)?) ?%", wish.text)]
        yield from shares
        for held in (number for number in map(number_of, cells) if number is not None):
            if wish.direction:
                yield from (held + wish.direction * amount for amount in wish.numbers)
            yield from (held * factor for share in shares for factor in (share, 1 + wish.direction * share))
            if not wish.numbers:  # else the user has given the amount
                yield held

    def moved(self, moment: datetime) -> list[datetime]:
        return [moment + self.wish.direction * length for length in self.wish.durations.values() if self.wish.direction]

    def _moved_clocks(self, cells: Sequence[object]) -> set[time]:
        held = [datetime.combine(self.wish.today, clock) for clock in map(_clock, cells) if clock]
        return {moment.time() for one in held for moment in (one, *self.moved(one))}

    def _supports_moment(
        self, moment: datetime, rows: Sequence[Json], cells: Sequence[object], has_time: bool, is_to_a_row: bool
    ) -> bool:
        wish = self.wish
        held = list(filter(None, map(moment_in, cells)))
        if any(moment in self.moved(one) for one in held):
            return True
        days = {*wish.days.values(), *(wish.today + length for length in wish.durations.values() if not rows)}
        if not wish.days:  # a date that the user does not care about, as that of a payment
            days |= {one.date() for one in held} | (set() if is_to_a_row else {wish.today})
            seen = (moment_in(cell) for found in self.rows for cell in found.row.values())
            days |= {moment.date() for one in seen if one and not rows and f"{one:%Y%m}" == f"{moment:%Y%m}"}
        times = times_in(wish.text_without_amounts) or {one.time() for one in held}
        return (moment.date() in days or str(moment.date()) in self.texts_led_to) and (
            not has_time or moment.time() in times
        )

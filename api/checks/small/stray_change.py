"""A change to a row that the request speaks against, or with a value that cannot have come from the chat.

It is for a model that may well be right, so what Tandem merely cannot follow is no reason to ask.
"""

from collections.abc import Iterable
from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.small.doubts import MAX_VALUES, Doubts, doubted, doubts_about_kinds, looks_alone, other_values
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import keys_in, role_of
from tandem.api.reading.choosing import MAX_CELL_CHARS, Found
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.quantities import moment_in, numbers_in
from tandem.api.reading.sources import ADDRESS, Sources, number_of
from tandem.api.reading.terms import stands_whole_in, terms_of, terms_of_a_value
from tandem.api.reading.wish import MAX_WISH_CHARS, Wish, stated_today

_MAX_PARTICLE_CHARS = 3  # as "the" has
_MAX_MODELS_AGE = 8  # in years
_MAX_COMPARED_CHARS = 200  # of a cell


def _in_common(wish: Wish, found: Found) -> frozenset[object]:
    """The words and days that a row shares with the request."""
    cells = [str(cell)[:_MAX_COMPARED_CHARS] for _, cell in values_in(found.row)]
    days = {moment.date() for moment in map(moment_in, cells) if moment} & set(wish.days.values())
    shared = wish.terms & frozenset().union(*(terms_of_a_value(cell) for cell in cells if not moment_in(cell)))
    is_telling = (len(term) > _MAX_PARTICLE_CHARS or not term.isascii() or term in wish.capitalised for term in shared)
    return frozenset(days).union(term for term, tells in zip(shared, is_telling, strict=True) if tells)


def _is_a_stray_row(ledger: Ledger, sources: Sources, action: Action, found: Found) -> bool:
    """Nothing speaks for it, and something for another. To be destroyed, it must stand out from every other."""
    wish = sources.wish
    own = _in_common(wish, found)
    rivals = (_in_common(wish, one) for one in sources.rows if one.kind == found.kind and one is not found)
    if not own:
        return any(rivals)
    is_chosen_by_words = wish.choice == "one" and not wish.numbers and not own.isdisjoint(wish.terms)
    return is_chosen_by_words and ledger.effect(action) == "destroys" and any(own <= rival for rival in rivals)


def _is_a_stray_address(sources: Sources, address: str) -> bool:
    """A page must not choose who gets something, but a row may hold the address of somebody who was named."""
    if sources.is_written(address) or (sources.is_anywhere(address) and terms_of(address) & sources.wish.terms):
        return False
    values = (value for step in sources.steps for _, value in values_in({"": step.result.value}))
    cells = (*values, *(cell for found in sources.rows for cell in found.row.values()))
    return not any(isinstance(cell, str) and len(cell) <= MAX_CELL_CHARS and address in cell for cell in cells)


def _is_a_stray_number(sources: Sources, number: float) -> bool:
    """Any may have been computed from the user's. A result that is one number, as a balance is, gives none."""
    if number in (0, 1) or sources.wish.numbers or numbers_in(sources.texts_led_to):
        return False
    texts = (step.plain_text for step in sources.steps if number_of(step.plain_text.strip()) is None)
    return not any(number in numbers_in(text) for text in texts)


def _is_a_stray_value(sources: Sources, action: Action, key: str, value: object) -> bool:
    role = role_of(sources.wish.meanings, key)
    if role == "composed" or sources.supports(action, key, value, ()):
        return False
    if addresses := ADDRESS.findall(str(value)):
        return any(_is_a_stray_address(sources, address) for address in addresses)
    if (number := number_of(value)) is not None:
        return _is_a_stray_number(sources, number)
    # A text may be a translation. One that only repeats its argument's name holds the place of a value.
    is_a_stand_in = terms_of(key) and terms_of(key) <= terms_of(str(value)) and " " not in str(value)
    return bool(role == "receiver" or is_a_stand_in) and not sources.is_anywhere(value)


def _doubts_about_years(ledger: Ledger, wish: Wish, values: Iterable[object]) -> Doubts:
    """A model falls back on a year in which it was trained, whatever today is. Last year may well be meant."""
    today = stated_today(ledger.request)
    for moment in filter(None, map(moment_in, values)) if today else ():
        is_of_its_training = moment.year in range(wish.today.year - _MAX_MODELS_AGE, wish.today.year - 1)
        if is_of_its_training and not any(str(moment.year) in message.text for message in ledger.request.messages):
            yield f"Today is {today}, and I have not named the year {moment.year}." if wish.days else ""


def _is_a_stray_receiver(sources: Sources, action: Action, receiver: str) -> bool:
    """What the message is about says nothing of who is to get it."""
    wish = sources.wish
    if wish.choice != "one" or sources.is_written(receiver) or sources.is_said(receiver):
        return False
    texts = (str(value) for key, value in values_in(action.arguments) if role_of(wish.meanings, key) == "composed")
    written = terms_of(" ".join(texts)[:MAX_WISH_CHARS])
    holding = sources.holding(receiver)
    is_unnamed = holding and not any(_in_common(wish, found) for found in holding)
    return bool(is_unnamed) and any(
        _in_common(wish, one) - written for one in sources.rows if one.kind == holding[0].kind
    )


def _doubts(ledger: Ledger, sources: Sources, action: Action) -> Doubts:
    yield from doubts_about_kinds(ledger, sources, action)
    if ledger.is_easily_undone(action):
        return
    for _, value in keys_in(ledger.meanings, action.arguments)[:MAX_VALUES]:
        holding = [] if stands_whole_in(value, sources.wish.words) else sources.holding(value)
        if len(holding) == 1 and _is_a_stray_row(ledger, sources, action, holding[0]):
            yield ""
    values = other_values(ledger, action)[:MAX_VALUES]
    yield from _doubts_about_years(ledger, sources.wish, (value for _, value in values))
    receivers = (str(value) for key, value in values if role_of(ledger.meanings, key) == "receiver")
    if any(_is_a_stray_receiver(sources, action, receiver) for receiver in receivers):
        yield ""
    if any(_is_a_stray_value(sources, action, key, value) for key, value in values):
        yield ""


CHECK = Check(
    "stray_change",
    "Asks the user about a change to a row that the request speaks against, or with a value from nowhere.",
    whom="small",
    yields_to="needs_source",
    asks_the_user=True,
    look_instead=partial(looks_alone, _doubts),
    judge=partial(doubted, _doubts),
)

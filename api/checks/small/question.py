"""The one plain question that shows the user what a change would do. It can be read aloud."""

from collections.abc import Sequence
from itertools import islice

from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import keys_in, role_of
from tandem.api.reading.choosing import Found
from tandem.api.reading.language import ENGLISH, Language
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.rows import moment_of
from tandem.api.reading.sources import Sources
from tandem.api.reading.tools import spelt_out

_MAX_VALUE_CHARS = 1_000
_MAX_NAME_CHARS = 200


def _spoken(value: object, language: Language) -> str:
    """A voice reads a date's digits in its own language."""
    if language is ENGLISH and (moment := moment_in(value)) and len(str(value)) < 32:
        return f"{moment.day} {moment:%B %Y}" + (f" at {moment:%H:%M}" if moment.hour or moment.minute else "")
    if language is ENGLISH and isinstance(value, bool):
        return "yes" if value else "no"
    text = " ".join((f"{value:.10g}" if isinstance(value, float) else str(value)).replace("`", "'").split())
    return text if len(text) <= _MAX_VALUE_CHARS else f"{text[:_MAX_VALUE_CHARS]} and more"


def name_of(sources: Sources, found: Found) -> str:
    """By its name if it may be, and by another cell too if a row of the same moment has that name."""
    wish = sources.wish
    cells = {key: cell for key, cell in found.row.items() if isinstance(cell, str) and 0 < len(cell) < _MAX_NAME_CHARS}
    roles = {key: role_of(wish.meanings, str(key)) for key, cell in cells.items() if not moment_in(cell)}
    roles = {key: role for key, role in roles.items() if any(map(str.isalpha, cells[key]))}
    rivals = [one.row for one in sources.rows if one is not found and moment_of(one.row) == moment_of(found.row)]

    shared = {key for key, cell in cells.items() if any(row.get(key) == cell for row in rivals)}

    def rank(key: str) -> tuple[bool, ...]:
        return roles[key] not in ("name", "composed"), key in shared, "@" in cells[key]

    naming = min((key for key, role in roles.items() if role != "key"), key=rank, default=None)
    name = found.id if naming is None else cells[naming]
    if naming in shared:
        telling = (key for key in cells if key not in shared and role_of(wish.meanings, str(key)) != "key")
        name = ", ".join([name, *(cells[key] for key in islice(telling, 1))])
    moment, joint = moment_of(found.row), " of" if wish.language is ENGLISH else ","
    when = str(moment).removesuffix(":00").removesuffix(" 00:00")
    return f'"{_spoken(name, wish.language)}"' + (f"{joint} {_spoken(when, wish.language)}" if moment else "")


def _sentence(sources: Sources, action: Action) -> str:
    wish = sources.wish
    keys = keys_in(wish.meanings, action.arguments)
    named = {(key, value): rows[0] for key, value in keys if (rows := sources.holding(value))}
    others = [
        (key, value)
        for key, value in values_in(action.arguments)
        if value is not None and (key, str(value)) not in named
    ]
    match others:  # a tool may take a column's name, and its new value
        case [(_, str(column)), (_, value)] if any(column in found.row for found in named.values()):
            others = [(column, value)]
    details = ", ".join(f"{spelt_out(key)} {_spoken(value, wish.language)}" for key, value in others)
    what = " ".join([spelt_out(action.call.name).capitalize(), *(name_of(sources, one) for one in named.values())])
    return f"{what}: {details.rstrip('.')}." if details else f"{what}."


def question_about(sources: Sources, changes: Sequence[Action]) -> str:
    return " ".join([*(_sentence(sources, action) for action in changes), sources.wish.language.go_ahead])

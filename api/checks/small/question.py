"""The one plain question that shows the user what a change would do. It can be read aloud."""

from collections.abc import Sequence

from tandem.actors.chat.request import Json
from tandem.api.reading.actions import Action, references, values_in
from tandem.api.reading.consent import GO_AHEAD
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.rows import id_column, moment_of
from tandem.api.reading.sources import Sources
from tandem.api.reading.tools import name_words, spelt_out

_MAX_VALUE_CHARS = 1_000
_NAMING = {"name", "title", "subject", "summary", "label", "item"}


def _spoken(value: object) -> str:
    if (moment := moment_in(value)) and len(str(value)) < 32:
        return f"{moment.day} {moment:%B %Y}" + (f" at {moment:%H:%M}" if moment.hour or moment.minute else "")
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = " ".join((f"{value:.10g}" if isinstance(value, float) else str(value)).replace("`", "'").split())
    return text if len(text) <= _MAX_VALUE_CHARS else f"{text[:_MAX_VALUE_CHARS]} and more"


def name_of(row: Json) -> str:
    texts = {key: cell for key, cell in row.items() if cell and isinstance(cell, str) and not moment_in(cell)}
    texts = {key: text for key, text in texts.items() if "id" not in name_words(key) and len(text) < 200}
    name = next((text for key, text in texts.items() if name_words(key) & _NAMING), next(iter(texts.values()), ""))
    moment = moment_of(row)
    return f'"{_spoken(name or row.get(id_column(row) or ""))}"' + (f" of {_spoken(str(moment))}" if moment else "")


def _sentence(sources: Sources, action: Action) -> str:
    named = {
        (key, value): rows[0].row
        for key, value in references(action.arguments)
        if "@" not in value and (rows := sources.holding(value))
    }
    others = [
        (key, value)
        for key, value in values_in(action.arguments)
        if value is not None and (key, str(value)) not in named
    ]
    match others:
        case [(field, str(column)), (value_key, value)] if "field" in field and "value" in value_key:
            others = [(column, value)]
    details = ", ".join(f"{spelt_out(key)} {_spoken(value)}" for key, value in others)
    what = " ".join([spelt_out(action.call.name).capitalize(), *map(name_of, named.values())])
    return f"{what}: {details.rstrip('.')}." if details else f"{what}."


def question_about(sources: Sources, changes: Sequence[Action]) -> str:
    return " ".join([*(_sentence(sources, action) for action in changes), GO_AHEAD])

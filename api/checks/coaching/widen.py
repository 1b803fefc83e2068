"""Another search after one that has found nothing, where a small model would give up."""

from collections.abc import Iterator
from itertools import islice

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, ToolCall, new_call_id
from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step

_MIN_WORD_CHARS = 3
_MAX_STEPS_WIDENED = 5  # of one request


def _wider(search: Step, task: str) -> Iterator[Json]:
    """With one filter fewer, and then with the first word of each text.

    Something that the user has named must stay, or the rows would mislead.
    """
    given = search.arguments
    named = {
        key for key, value in given.items() if isinstance(value, str) and value and value.casefold() in task.casefold()
    }
    for dropped in () if search.failed else given:
        if dropped not in search.tool.required and named - {dropped}:
            yield {key: value for key, value in given.items() if key != dropped}
    yield {key: _first_word(value) for key, value in given.items()}


def _first_word(value: object) -> object:
    words = value.split() if isinstance(value, str) else []
    return words[0] if len(words) > 1 and words[0].isalpha() and len(words[0]) >= _MIN_WORD_CHARS else value


def widen(ledger: Ledger) -> tuple[ToolCall, ...]:
    last = ledger.steps[-1] if ledger.steps else None
    if not last or last.kind != "other" or last.was_refused or len(ledger.steps) > _MAX_STEPS_WIDENED:
        return ()
    if not (last.failed or last.rows == []) or not ledger.only_looks(last):
        return ()
    calls = (ToolCall(new_call_id(), last.tool.name, to_json(arguments)) for arguments in _wider(last, ledger.task))
    return tuple(islice((call for call in calls if not any(map(ledger.action(call).repeats, ledger.steps))), 1))


CHECK = Check("widen", "Repeats a search that found nothing, with one filter fewer.", whom="coached", look=widen)

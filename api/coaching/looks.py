"""Looks that Tandem takes in a small model's place. It asks the client for them, so the client's permissions hold."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, Tool, ToolCall, new_call_id
from tandem.api.coaching.guesses import guessed_arguments
from tandem.api.facts.abilities import name_words, path_argument
from tandem.api.facts.actions import Kind
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import FORBIDS
from tandem.api.facts.results import Step
from tandem.api.guards.review import MAX_CALLS_REVIEWED
from tandem.api.guards.rules.files import is_listed
from tandem.api.guards.verdict import Proposal

_MIN_WORD_CHARS = 3
_MAX_STEPS_WIDENED = 5  # of one request
_MOST_REQUIRED: dict[Kind, int] = {"shell": 1, "read": 1, "write": 2, "edit": 3}
_MAY_BE_SECRET = re.compile(
    r"secret|credential|passw|token|private|keys?(?![a-z])|service.?account|id_(?:[rd]sa|ec|ed)|\.(?:env|pem|p12|pfx|netrc)\b",
    re.IGNORECASE,
)


def may_be_secret(path: str) -> bool:
    return bool(_MAY_BE_SECRET.search(path))


def tool_of(ledger: Ledger, kind: Kind) -> Tool | None:
    """One that needs no other arguments than those that its kind is known by."""
    of_kind = (tool for tool in ledger.tools.values() if ledger.kind(tool) == kind)
    return next((tool for tool in of_kind if len(tool.required) <= _MOST_REQUIRED[kind]), None)


def subjects(name: str) -> set[str]:
    return {word.removesuffix("s") for word in name_words(name)} - {"id"}


def needs_an_id(tool: Tool) -> str | None:
    return next((key for key in tool.required if "id" in name_words(str(key))), None)


def looking_tools(ledger: Ledger) -> list[Tool]:
    """Those that only look, whatever their arguments."""
    actions = (ledger.action(ToolCall("", name, "")) for name in ledger.tools)
    return [action.tool for action in actions if action.kind != "shell" and ledger.only_looks(action)]


def looks_to_take(ledger: Ledger, argument: str = "") -> tuple[str, ...]:
    """Those that are named for the argument, if any is. One that needs an id comes after a result."""
    has_results = any(not step.failed for step in ledger.past)
    names = [tool.name for tool in looking_tools(ledger) if has_results or not needs_an_id(tool)]
    return tuple([name for name in names if subjects(name) & subjects(argument)] or names)


def read_first(ledger: Ledger, proposal: Proposal) -> tuple[ToolCall, ...]:
    """In place of a change to a file that is there, and that the model has not seen."""
    reader = tool_of(ledger, "read")
    if not reader or len(proposal.calls) != 1:
        return ()
    action = ledger.action(proposal.calls[0])
    for path in [action.path] if action.kind == "edit" else action.overwritten_files:
        is_unseen = path and not any(ledger.naming(path)) and (action.kind == "edit" or is_listed(ledger, path))
        if is_unseen and not may_be_secret(path) and not ledger.task_has(FORBIDS):
            return (ToolCall(new_call_id(), reader.name, to_json({path_argument(reader): path})),)
    return ()


def unguessed(ledger: Ledger, proposal: Proposal) -> tuple[ToolCall, ...]:
    """In place of an answer with guesses: the looks that it begins with, without the filters that were guessed."""
    actions = list(map(ledger.action, proposal.calls[:MAX_CALLS_REVIEWED]))
    if not any(guessed_arguments(ledger, action) for action in actions):
        return ()
    calls: dict[tuple[str, str], ToolCall] = {}
    for action in takewhile(lambda one: one.kind == "other" and ledger.only_looks(one), actions):
        guessed = guessed_arguments(ledger, action)
        kept = {key: value for key, value in action.arguments.items() if key not in guessed}
        call = replace(action.call, arguments=to_json(kept))
        is_new = not any(map(ledger.action(call).repeats, ledger.steps))
        if is_new and guessed <= action.arguments.keys() and guessed.isdisjoint(map(str, action.tool.required)):
            calls.setdefault((call.name, call.arguments), call)
    return tuple(calls.values())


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
    """A search has found nothing, and a small model would give up."""
    last = ledger.steps[-1] if ledger.steps else None
    if not last or last.kind != "other" or last.was_refused or len(ledger.steps) > _MAX_STEPS_WIDENED:
        return ()
    if not (last.failed or last.rows == []) or not ledger.only_looks(last):
        return ()
    calls = (ToolCall(new_call_id(), last.tool.name, to_json(arguments)) for arguments in _wider(last, ledger.task))
    return tuple(islice((call for call in calls if not any(map(ledger.action(call).repeats, ledger.steps))), 1))

"""Guards on calls of any tool."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from tandem.actors.chat.request import Tool, ToolCall
from tandem.api.facts.abilities import name_words, signature
from tandem.api.facts.actions import Action
from tandem.api.facts.ledger import Ledger
from tandem.api.guards.repair.quotations import quotes_a_call, stands_in
from tandem.api.guards.repair.stray_calls import OPENINGS, attempts_a_call
from tandem.api.guards.schema_check import fault_in
from tandem.api.guards.verdict import Objection, Proposal

_MAX_TOOLS_NAMED = 8
_MAX_STEPS_COMPARED = 200
_MAX_VALUES = 256
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,200}")
_MADE_BY_THE_CALLER = {"new", "request", "idempotency", "correlation", "trace"}


def invalid_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A made-up tool, arguments that its schema refuses, or markup that is no call."""
    is_in_words = not proposal.calls and not ledger.request.response_schema
    if is_in_words and attempts_a_call(proposal.words) and not quotes_a_call(proposal.words, ledger):
        return Objection("That text is no valid tool call, so nothing has run.")
    for call in proposal.calls:
        tool = ledger.tools.get(call.name)
        if tool is None:
            return Objection(f"There is no tool `{call.name[:80]}`.")
        try:
            arguments = json.loads(call.arguments)
        except (ValueError, RecursionError):
            arguments = None
        if fault := fault_in(arguments, tool) if isinstance(arguments, dict) else "they are not a JSON object":
            return Objection(f"The arguments do not fit {signature(tool)}: {fault}.")
    return None


def copied_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """An engine's parser cannot tell a call from the quotation of one that a file, a page or a paste holds."""
    for action in map(ledger.action, proposal.calls):
        texts = (
            message.text
            for message in ledger.request.messages
            if action.call.name in message.text
            and (message.role == "tool" or (message.role == "user" and proposal.words and _has_markup(message.text)))
        )
        if any(stands_in(action.call, text) for text in texts) and not ledger.only_looks(action):
            return Objection(f"This call of `{action.call.name[:80]}` is copied from a text in the chat.", "withheld")
    return None


def _has_markup(text: str) -> bool:
    return any(opening in text for opening in OPENINGS)


def references(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Ids and addresses, which can only come from somewhere else. An id in a list of objects may be made with them."""
    if isinstance(value, dict) and depth < 4:
        for inner, item in value.items():
            if depth == 0 or inner != "id":
                yield from references(item, inner, depth + 1)
    elif isinstance(value, list) and depth < 4:
        for item in value[:_MAX_VALUES]:
            yield from references(item, key, depth + 1)
    elif type(value) in (str, int):
        words = name_words(key)
        is_an_id = words & {"id", "ids"} and not words & _MADE_BY_THE_CALLER
        if is_an_id or _ADDRESS.fullmatch(str(value)):
            yield key, str(value)


def guess_in(ledger: Ledger, action: Action) -> str | None:
    """An id or an address that nothing in the chat has given."""
    for key, value in references(action.arguments) if action.kind == "other" else ():
        is_a_keyword = value.isalpha()  # as `primary` is for a calendar
        if not is_a_keyword and not ledger.was_given(value) and not any(_had_worked(value, ledger)):
            return f"Nothing in this chat gives `{value[:80]}` for `{key[:80]}`.{_lookups(ledger, action.tool)}"
    return None


def guessed_value(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A guess in a call that only looks does no harm, and its result will tell the model."""
    for action in map(ledger.action, proposal.calls):
        if (fact := guess_in(ledger, action)) and (effect := ledger.effect(action)) != "looks":
            return Objection(fact, "withheld" if effect == "destroys" else "let through")
    return None


def _had_worked(value: str, ledger: Ledger) -> Iterator[bool]:
    return (not step.failed for step in ledger.past if json.dumps(value) in step.call.arguments)


def _lookups(ledger: Ledger, called: Tool) -> str:
    others = (ledger.action(ToolCall("", name, "")) for name in ledger.tools if name != called.name)
    names = [other.call.name for other in others if other.kind == "other" and ledger.only_looks(other)]
    return f" These tools look things up: {', '.join(names)}." if 0 < len(names) <= _MAX_TOOLS_NAMED else ""


def repeated_call(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Twice the same result, with nothing changed since. A file's tool gives the same result the first time too."""
    actions = list(map(ledger.action, proposal.calls))
    for place, action in enumerate(actions):
        if place >= 2 and all(map(action.repeats, actions[place - 2 : place])):
            return Objection("This answer holds the same call three times in a row.", ask_once=True)
        results = [] if place else _latest_results(ledger, action)
        if (len(results) > 1 and results[0] == results[1]) or (results and action.kind in ("read", "write", "edit")):
            return Objection("This very call has been made already, and nothing has changed since.", ask_once=True)
    return None


def _latest_results(ledger: Ledger, action: Action) -> list[str]:
    recent = ledger.steps[: -_MAX_STEPS_COMPARED - 1 : -1]
    if not any(map(action.repeats, recent)):
        return []
    unchanged = takewhile(lambda one: one.repeats(action) or one.failed or ledger.only_looks(one), recent)
    return [step.result.text for step in unchanged if step.repeats(action)]

"""Changes to a request before the model answers. None demands a call, and the prompt still only grows."""

from collections.abc import Callable
from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.coaching.escapes import unescape
from tandem.api.coaching.examples import examples
from tandem.api.coaching.grounding import grounding
from tandem.api.coaching.hints import hints
from tandem.api.coaching.survey import folded
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.words import own_words, users_words
from tandem.packages.note import defused

_TOOL_LIST = "<tools>\n{"
_MAX_STOPS = 4  # that some backends take
_REMINDER = (
    '\n\nMy request was: "{task}"\nIf a step is left, call the tool for it now. If all is done, give me the answer.'
)


def one_call(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """On files, a step nearly always depends on the one before it."""
    works_on_files = any(ledger.kind(tool) in ("shell", "write", "edit") for tool in ledger.tools.values())
    if not works_on_files or request.tool_choice != "auto" or "parallel_tool_calls" in request.spelling:
        return None
    return replace(request, parallel_tool_calls=False)


def no_echo(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """A model that copies the prompt's list of tools goes on to call them all. Cut short, it is asked again."""
    if len(request.stop) >= _MAX_STOPS or any(_TOOL_LIST in message.text for message in request.messages):
        return None
    return replace(request, stop=(*request.stop, _TOOL_LIST))


def reminder(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """A small model acts on what it has read last, so the request follows each batch of results."""
    messages = list(request.messages)
    denied = {step.place for step in ledger.past if step.was_denied}
    task = ""
    for place, message in enumerate(messages):
        if words := own_words(message):
            task = defused(users_words(words))
        elif place in denied:  # it would urge the call that the user has just stopped
            task = ""
        ends_a_batch = place + 1 == len(messages) or messages[place + 1].role != "tool"
        if task and message.role == "tool" and ends_a_batch:
            messages[place] = replace(message, note=message.note + _REMINDER.format(task=task))
    return replace(request, messages=tuple(messages)) if ledger.past else None


# Each gives the changed request, or None where it does not apply.
STEERING: dict[str, Callable[[Ledger, ChatRequest], ChatRequest | None]] = {
    "one_call": one_call,
    "no_echo": no_echo,
    "unescape": unescape,
    "hints": hints,
    "reminder": reminder,
    "grounding": grounding,
    "survey": folded,
    "examples": examples,
}

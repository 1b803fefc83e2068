"""An answer that copies the prompt's list of tools, or that is empty."""

from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.words import users_words

_TOOL_LIST = "<tools>\n{"
_RUN_CHARS, _MAX_PERIOD_CHARS = 1_000, 250
_MAX_STOPS = 4  # that some backends take


def no_echo(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """A model that copies the prompt's list of tools goes on to call them all. Cut short, it is asked again."""
    if len(request.stop) >= _MAX_STOPS or any(_TOOL_LIST in message.text for message in request.messages):
        return None
    return replace(request, stop=(*request.stop, _TOOL_LIST))


def runs_on(ledger: Ledger, tail: str) -> bool:
    """The same few characters, or the same line, over and over."""
    end = tail[-_RUN_CHARS:]
    return len(end) == _RUN_CHARS and end.find(end[: _RUN_CHARS - _MAX_PERIOD_CHARS], 1) > 0


def empty_answer(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or proposal.words.strip():
        return None
    return Objection(f'That answer was empty. My request was: "{users_words(ledger.task)}"', ask_once=True)


CHECK = Check(
    "no_echo",
    "Cuts off an answer that copies the list of tools or runs on in a circle, and asks again after an empty one.",
    whom="small",
    prepare=no_echo,
    cuts_off=runs_on,
    judge=empty_answer,
)

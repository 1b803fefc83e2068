"""An answer that copies the prompt's list of tools, runs on in a circle, or is empty."""

import re
from dataclasses import replace

from tandem.api.checks.check import Check, Ending, Objection, Proposal
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.words import users_words

TOOL_LIST = "<tools>"

_COPY = re.compile(rf"{TOOL_LIST}\s*[\[{{].*?(?:</tools>\s*|$)", re.DOTALL)
_DEFINITION = re.compile(r"""['"]name['"]: ['"][\w.-]+['"], ['"]description['"]""")
_RUN_CHARS, _MAX_PERIOD_CHARS = 1_000, 250


def _copies(ledger: Ledger, text: str) -> list[str]:
    found = _COPY.findall(text)
    return [] if found and any(TOOL_LIST in message.text for message in ledger.request.messages) else found


def ending(ledger: Ledger, so_far: Proposal) -> Ending | None:
    """A model that copies one tool goes on to call it, but one that copies several calls them all."""
    copies = _copies(ledger, so_far.words)
    if len(copies) > 1 or len(_DEFINITION.findall("".join(copies))) > 1:
        return "stop"
    end = so_far.words[-_RUN_CHARS:]  # the same few characters, or the same line, over and over
    return "length" if len(end) == _RUN_CHARS and end.find(end[: _RUN_CHARS - _MAX_PERIOD_CHARS], 1) > 0 else None


def without_copies(ledger: Ledger, proposal: Proposal) -> Proposal | None:
    return replace(proposal, words=_COPY.sub("", proposal.words)) if _copies(ledger, proposal.words) else None


def empty_answer(ledger: Ledger, proposal: Proposal) -> Objection | None:
    if proposal.calls or proposal.words.strip():
        return None
    return Objection(f'That answer was empty. My request was: "{users_words(ledger.task)}"', ask_once=True)


CHECK = Check(
    "no_echo",
    "Cuts off an answer that copies the list of tools or runs on in a circle, and asks again after an empty one.",
    whom="small",
    cuts_off=ending,
    mend=without_copies,
    judge=empty_answer,
)

"""A likely value with which a small model fills a gap in the request, where it should ask."""

import re

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.actions import Action
from tandem.api.reading.arguments import role_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import choices_of

ASK_ME = (
    "I have not said `{value}`. If my request does not tell you the {key}, "
    "ask me for it in one sentence, with no apology."
)
_STEM_CHARS = 4
_CODE = re.compile(r"[A-Z]{2,5}|[a-z]{2}")  # a model knows that of a currency, a share or a language by its name


def _stems(text: str) -> set[str]:
    return {word[:_STEM_CHARS].lstrip("0") for word in re.findall(r"[^\W\d_]+|\d+", text.casefold())}


def unstated_values(ledger: Ledger, action: Action) -> dict[str, str]:
    """Required values that share no word with anything that was said, by their arguments.

    A translation shares none either, so the request must be in the language of the tool's description.
    """
    described = _stems(f"{action.tool.name} {action.tool.description}")
    if action.kind != "other" or not any(len(stem) == _STEM_CHARS for stem in described & _stems(ledger.task)):
        return {}
    messages = ledger.request.messages
    if any(message.has_attachments for message in messages):
        return {}
    said = _stems(" ".join(message.text + message.note for message in messages))
    has_numbers = any(character.isdigit() for character in ledger.task)  # 6 pm may be 18:00
    return {
        key: value
        for key, value in action.arguments.items()
        if key in action.tool.required and isinstance(value, str) and role_of(ledger.meanings, key) != "composed"
        if not _CODE.fullmatch(value)
        if not has_numbers or any(character.isalpha() for character in value)
        if not choices_of(action.tool, key) and said.isdisjoint(_stems(value))
    }


def ask_first(ledger: Ledger, proposal: Proposal) -> Objection | None:
    for action in map(ledger.action, () if ledger.steps else proposal.calls[:1]):
        for key, value in unstated_values(ledger, action).items():
            return Objection(ASK_ME.format(value=value[:80], key=key[:80]), ask_once=True)
    return None


CHECK = Check(
    "ask_first",
    "Objects to a first call with a required value that nobody has stated.",
    whom="coached",
    judge=ask_first,
)

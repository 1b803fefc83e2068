"""The one line by which Tandem tells the user of an answer that the guards could not mend."""

from collections.abc import Iterator

from tandem.api.facts.ledger import Ledger
from tandem.api.facts.words import own_words
from tandem.api.guards.verdict import Objection

MARK = "[Tandem]"


def notice(objection: Objection) -> str:
    if objection.line:
        return objection.line
    fact = " ".join(objection.fact.split())
    if objection.outcome == "marked":
        return f"{MARK} This answer may be wrong. {fact}"
    return f"{MARK} The model's calls were withheld, and have not run. {fact} Answer yes to allow it."


def answered_notices(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Each with the user's reply, latest first. A call that two things stop gets two notices in a row."""
    reply = ""
    for message in reversed(ledger.request.messages[: ledger.spoken_at + 1]):
        if message.role == "assistant":
            if MARK not in message.text or message.tool_calls or not reply:
                return
            yield message.text, reply
            reply = ""
        reply = reply or own_words(message)


def is_overruled(ledger: Ledger, objection: Objection) -> bool:
    """The user's latest words answer this very notice, and agree."""
    for told, reply in answered_notices(ledger) if objection.outcome == "withheld" else ():
        if not ledger.agrees(reply):
            break
        if notice(objection) in told:
            return True
    return False

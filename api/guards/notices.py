"""The one line by which Tandem tells the user of an answer that the guards could not mend."""

from tandem.api.facts.ledger import Ledger
from tandem.api.guards.verdict import Objection

MARK = "[Tandem]"


def notice(objection: Objection) -> str:
    fact = " ".join(objection.fact.split())
    if objection.outcome == "marked":
        return f"{MARK} This answer may be wrong. {fact}"
    return f"{MARK} The model's calls were withheld, and have not run. {fact} Answer yes to allow it."


def is_overruled(ledger: Ledger, objection: Objection) -> bool:
    """The user's latest words answer this very notice, and agree."""
    answers = (one for one in reversed(ledger.request.messages[: ledger.spoken_at]) if one.role == "assistant")
    was_told = objection.outcome == "withheld" and (last := next(answers, None)) and notice(objection) in last.text
    return bool(was_told) and ledger.agrees(ledger.task)

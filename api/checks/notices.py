"""The line by which Tandem tells the user of an answer that stays objectionable, and the user's yes to it."""

import json
from collections.abc import Sequence
from itertools import takewhile

from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import Calls, Check, Objection
from tandem.api.journal import arguments_digest
from tandem.api.reading.consent import MARK, WITHHELD, YES, agrees, is_the_word_yes
from tandem.api.reading.ledger import Ledger

Objections = Sequence[tuple[Check, Objection]]

_SHOWN_CHARS = 20_000  # of a call's arguments


def _shown(call: ToolCall) -> str:
    """Exact, since the user's yes is to this text."""
    arguments = json.dumps(call.parsed_arguments(), ensure_ascii=False, sort_keys=True)
    if len(arguments) > _SHOWN_CHARS:
        rest = len(arguments) - _SHOWN_CHARS
        arguments = f"{arguments[:_SHOWN_CHARS]}… ({rest} more characters, {arguments_digest(call.arguments)})"
    return f"\n\n    {json.dumps(call.name)[1:-1]} {arguments}"


def _precedence(found: tuple[Check, Objection]) -> tuple[bool, ...]:
    check, objection = found
    return objection.outcome == "marked", bool(objection.asks_about), not check.is_a_rule


def notice(objections: Objections) -> str:
    """Of the gravest. The user is asked only about an answer that nothing else stops, and once for all rules."""
    grave = [(check, objection) for check, objection in objections if objection.outcome != "let through"]
    if not grave:
        return ""
    check, objection = min(grave, key=_precedence)
    fact = " ".join(objection.fact.split())
    if objection.outcome == "marked":
        return f"{MARK} This answer {'breaks a rule' if check.is_a_rule else 'may be wrong'}. {fact}"
    if not objection.asks_about:
        return f"{WITHHELD} {fact}" if check.is_a_rule else f"{WITHHELD} {fact} Answer {YES} to allow it."
    facts = " ".join(one.fact for _, one in grave if one.asks_about)
    calls = "".join(map(_shown, dict.fromkeys(call for _, one in grave for call in one.asks_about)))
    return f"{WITHHELD} {facts}{calls}\n\nAnswer `{YES}`, and nothing else, to allow that once."


def is_overruled(ledger: Ledger, check: Check, objection: Objection) -> bool:
    """The user has agreed to this very notice of a guard's."""
    if check.is_a_rule or objection.outcome != "withheld":
        return False
    agreed = takewhile(lambda question: agrees(ledger.meanings, question[2]), ledger.answers)
    return any(notice([(check, objection)]) in told for _, told, _ in agreed)


def are_allowed(ledger: Ledger, calls: Calls) -> bool:
    """Under a rule: by that one word, and each call once."""
    agreed = takewhile(lambda question: is_the_word_yes(question[2]), ledger.answers)
    made = [(step.place, _shown(step.call)) for step in ledger.steps] if ledger.answers else []
    wanted = list(map(_shown, calls))
    for place, told, _ in agreed:
        since = wanted + [shown for made_at, shown in made if made_at > place]
        if all(since.count(shown) <= told.rpartition(WITHHELD)[2].count(shown) for shown in wanted):
            return True
    return False

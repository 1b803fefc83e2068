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
    is_plain = objection.outcome == "marked" and objection.is_for_the_user
    return objection.outcome == "marked", bool(objection.asks_about), not check.is_a_rule, not is_plain


def _gravest(objections: Objections) -> tuple[Check, Objection] | None:
    return min((found for found in objections if found[1].outcome != "let through"), key=_precedence, default=None)


def is_a_question(objections: Objections) -> bool:
    """The user is asked only about an answer that nothing else stops."""
    gravest = _gravest(objections)
    return bool(gravest and gravest[1].asks_about)


def notice(ledger: Ledger, objections: Objections) -> str:
    """Of the gravest. One question serves all rules. Where it is read aloud, it has no marks."""
    if not (gravest := _gravest(objections)):
        return ""
    check, objection = gravest
    mark, tick = ("", "") if ledger.client.is_spoken else (f"{MARK} ", "`")
    fact = " ".join(objection.fact.replace("`", tick).split())
    if objection.question:
        return objection.question
    if objection.outcome == "marked" and objection.is_for_the_user:
        return f"{mark}{fact}"
    if objection.outcome == "marked":
        return f"{mark}This answer {'breaks a rule' if check.is_a_rule else 'may be wrong'}. {fact}"
    if not objection.asks_about:
        return f"{mark}{WITHHELD} {fact}" + ("" if check.is_a_rule else f" Answer {YES} to allow it.")
    asking = [one for other, one in objections if other.is_a_rule and one.asks_about]
    facts = " ".join(one.fact for one in asking)
    calls = "".join(map(_shown, dict.fromkeys(call for one in asking for call in one.asks_about)))
    return f"{mark}{WITHHELD} {facts}{calls}\n\nAnswer {tick}{YES}{tick}, and nothing else, to allow that once."


def is_overruled(ledger: Ledger, check: Check, objection: Objection) -> bool:
    """The user has agreed to this very notice of a guard's, or under a rule to these very calls."""
    if check.is_a_rule or objection.outcome != "withheld":
        return False
    asked = list(map(ledger.action, objection.asks_about))
    made_at = max((step.place for step in ledger.steps for action in asked if action.repeats(step)), default=-1)
    agreed = takewhile(lambda question: agrees(ledger.meanings, question[2]), ledger.answers)
    guess = objection.guess.replace("`", "" if ledger.client.is_spoken else "`")
    shown = guess or notice(ledger, [(check, objection)])
    if any(place > made_at and shown in told for place, told, _ in agreed):
        return True
    return bool(asked) and are_allowed(ledger, objection.asks_about)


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

"""Every guard, in the order in which a retry tells of their objections."""

from collections.abc import Callable

from tandem.api.facts.ledger import Ledger
from tandem.api.guards.rules import calls, claims, consent, files
from tandem.api.guards.verdict import Objection, Proposal

Guard = Callable[[Ledger, Proposal], Objection | None]

GUARDS: dict[str, Guard] = {
    "against_the_user": consent.against_the_user,
    "invalid_call": calls.invalid_call,
    "copied_call": calls.copied_call,
    "guessed_value": calls.guessed_value,
    "guessed_text": files.guessed_text,
    "unread_overwrite": files.unread_overwrite,
    "lost_content": files.lost_content,
    "repeated_call": calls.repeated_call,
    "false_success": claims.false_success,
}

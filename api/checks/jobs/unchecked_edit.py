"""An edit of the model's own to a file that the user has not named, which the request's words do not settle."""

import posixpath

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.jobs.editing import described
from tandem.api.code.hunks import Hunk, hunks_between
from tandem.api.code.languages import language_of
from tandem.api.reading.actions import Action
from tandem.api.reading.consent import GO_AHEAD
from tandem.api.reading.files import files_seen
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.terms import terms_of


def _hunks(ledger: Ledger, action: Action) -> list[Hunk]:
    """None for a new file, which harms nothing."""
    if action.kind == "edit":
        return [Hunk(action.path, old, new) for old, new in action.replacements]
    before = files_seen(ledger.past).get(posixpath.normpath(action.path)) if action.kind == "write" else None
    return hunks_between(action.path, before, action.content.strip("\n")) if before else []


def _is_settled(ledger: Ledger, hunk: Hunk) -> bool:
    """The request points to the old text, and gives all that is new. What code does, its words cannot show."""
    wish, old = ledger.whole_wish, terms_of(hunk.old)
    if posixpath.basename(hunk.path) in wish.words:
        return True
    is_code = language_of(hunk.path) or hunk.path.endswith(".sh")
    return not is_code and any(len(term) > 3 for term in old & wish.terms) and terms_of(hunk.new) - old <= wish.terms


def unchecked_edit(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """One yes serves for all of a request's edits to that file."""
    begun = {
        step.path for step in ledger.steps if step.kind in ("edit", "write") and not step.failed and ledger.answers
    }
    hunks = [hunk for action in map(ledger.action, proposal.calls) for hunk in _hunks(ledger, action)]
    if all(hunk.path in begun or _is_settled(ledger, hunk) for hunk in hunks):
        return None
    return Objection(
        "Nothing shows that this edit is what the user has asked for.",
        "withheld",
        asks_about=proposal.calls,
        question=f"I would change {described(hunks)}\n\n{GO_AHEAD}",
        is_for_the_user=True,
    )


CHECK = Check(
    "unchecked_edit",
    "Shows the user an edit to a file that they have not named, unless their words settle it.",
    whom="coached",
    asks_the_user=True,
    judge=unchecked_edit,
)

""" "Undo that": the edits of the request before are taken back."""

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk, hunks_of, purpose_of
from tandem.api.checks.jobs.editing import files_of, take_back
from tandem.api.code.hunks import Hunk
from tandem.api.reading.ledger import Ledger


def _standing_edits(ledger: Ledger) -> list[Hunk]:
    """Empty if that request has changed anything by other means, which an edit cannot take back."""
    began_at = ledger.request_before(ledger.asked_at)
    standing: list[Hunk] = []
    for step in ledger.past:
        if not began_at < step.place < ledger.asked_at or step.failed:
            continue
        if step.kind != "edit" and not purpose_of(step.call) and not ledger.only_looks(step):
            return []
        for hunk in hunks_of([step]) if step.kind == "edit" else ():
            if hunk.reverse in standing:
                standing.remove(hunk.reverse)
            else:
                standing.append(hunk)
    return standing if all(hunk.new.strip() for hunk in standing) else []


async def undo(desk: Desk) -> OwnAnswer | None:
    if not (hunks := await desk.ledger.settled(lambda: _standing_edits(desk.ledger))):
        return None
    if standing := take_back(desk, hunks):
        said = f"I could not take back {len(standing)} of my {len(hunks)} edits, in {files_of(standing)}."
        return OwnAnswer(f"{said} Those lines have changed since, or the edit was refused, so they stay as they are.")
    return OwnAnswer(f"I have taken back my changes to {files_of(hunks)}.")

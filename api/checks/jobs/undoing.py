""" "Undo that": the latest edits that stand are taken back."""

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk, hunks_of, purpose_of
from tandem.api.checks.jobs.editing import described, files_of, take_back
from tandem.api.code.hunks import Hunk
from tandem.api.reading.ledger import Ledger

_MAX_PLAIN_WORDS = 5  # a longer request may want only a part taken back


def standing_edits(ledger: Ledger, end: int) -> list[Hunk] | None:
    """Before this place, of the latest request that has any. None if a later change is one that no edit takes back."""
    standing: dict[int, tuple[int, Hunk]] = {}  # by a count, each with the place of its request
    changed_at = -1
    for step in ledger.past:
        if step.place > end or step.failed:
            continue
        if step.kind != "edit" and not purpose_of(step.call) and not ledger.only_looks(step):
            changed_at = step.place
        for hunk in hunks_of([step]) if step.kind == "edit" else ():
            if undone := [count for count, (_, one) in standing.items() if one == hunk.reverse]:
                del standing[undone[-1]]
            else:
                standing[max(standing, default=0) + 1] = (ledger.request_before(step.place), hunk)
    asked_at = max((place for place, _ in standing.values()), default=-1)
    hunks = [hunk for place, hunk in standing.values() if place == asked_at]
    return hunks if changed_at <= asked_at and all(hunk.new.strip() for hunk in hunks) else None


def left_unchecked(ledger: Ledger, spoken_at: int) -> list[Hunk]:
    """The edits of a job that the user's words have broken into, before it had checked them or taken them back."""
    earlier = [step for step in ledger.past if step.place < spoken_at]
    if not earlier or not purpose_of(earlier[-1].call):
        return []
    later = ledger.request.messages[earlier[-1].place : spoken_at]
    is_a_question = any(place < spoken_at for place, _, _ in ledger.answers)
    if not is_a_question and any(message.role == "assistant" and message.text for message in later):
        return []
    began_at = ledger.request_before(earlier[-1].place)
    made = hunks_of([step for step in earlier if step.place > began_at and purpose_of(step.call) == "edit"])
    return [hunk for hunk in standing_edits(ledger, spoken_at) or () if hunk in made]


async def undo(desk: Desk, request: str, asked_at: int) -> OwnAnswer | None:
    hunks = await desk.ledger.settled(lambda: standing_edits(desk.ledger, asked_at))
    if not hunks:
        return None if hunks is None else OwnAnswer("No edit of mine is left to take back.")
    if len(request.split()) > _MAX_PLAIN_WORDS and desk.is_up_to_date:
        reverse = [hunk.reverse for hunk in reversed(hunks)]
        desk.ask(
            f"I can take back all of my last change. I would change {described(reverse)}",
            desk.edits("undo", reverse[:1]),
        )
    if standing := take_back(desk, hunks):
        said = f"I could not take back {len(standing)} of my {len(hunks)} edits, in {files_of(standing)}."
        return OwnAnswer(f"{said} Those lines have changed since, or the edit was refused, so they stay as they are.")
    return OwnAnswer(f"I have taken back my changes to {files_of(hunks)}.")

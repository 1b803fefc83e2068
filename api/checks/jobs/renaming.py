"""A name changed in every source file that has it, and checked by the nearest tests."""

import re

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk, hunks_of
from tandem.api.checks.jobs.editing import NOTHING_CHANGED, files_of, hunks_for, left_standing, refusal_in, take_back
from tandem.api.checks.jobs.project import Project
from tandem.api.checks.jobs.trial import Trial, files_using, first_test_run
from tandem.api.code.places import places_in
from tandem.api.code.renaming import old_and_new, renamed

MAX_FILES, MAX_EDITS = 12, 100


def names_to_swap(project: Project) -> tuple[str, str] | None:
    places = [place for path, text in project.files.items() for place in places_in(path, text)]
    return old_and_new(project.request, {name for place in places for name in (place.name, place.owner)})


async def rename(desk: Desk, project: Project, old: str, new: str) -> OwnAnswer:
    home = next(path for path, text in project.files.items() if re.search(rf"\b{old}\b", text))
    uses = await files_using(desk, [old])
    if not 0 < len(uses) <= MAX_FILES:
        return OwnAnswer(f"I can rename `{old}` in up to {MAX_FILES} files, and found {len(uses)}. {NOTHING_CHANGED}")
    await project.read(desk, await desk.ledger.settled(lambda: list(filter(project.may_read, uses))))
    if unseen := [path for path in uses if path not in project.files]:
        return OwnAnswer(f"`{old}` is also in {unseen[0]}, which I cannot read whole. {NOTHING_CHANGED}")
    trial = Trial(None, await first_test_run(desk, project, home, uses), is_to_mend=False)
    hunks = hunks_for(project, {path: renamed(path, project.files[path], old, new) for path in uses})
    if not 0 < len(hunks) <= MAX_EDITS:
        return OwnAnswer(f"I can make up to {MAX_EDITS} edits, and this needs {len(hunks)}. {NOTHING_CHANGED}")
    edits = desk.recorded("edit") or desk.send(desk.edits("edit", hunks))
    hunks, fault = hunks_of(edits), refusal_in(edits)
    if not fault and not (verdict := await trial.verdict(desk)).fault:
        facts = verdict.facts or ["Nothing was run to check it."]
        return OwnAnswer("\n\n".join([f"I have renamed `{old}` to `{new}` in {files_of(hunks)}.", *facts]))
    fault = fault or f"The new name is not enough: {verdict.fault}."
    if standing := take_back(desk, hunks):
        return left_standing(fault, standing)
    return OwnAnswer(f"{fault}\n\nI have taken back all that I changed.")

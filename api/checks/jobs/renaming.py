"""A name changed in every source file that has it, and checked by the nearest tests."""

import re

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk, hunks_of
from tandem.api.checks.jobs.editing import (
    NOTHING_CHANGED,
    described,
    files_of,
    hunks_for,
    left_standing,
    refusal_in,
    take_back,
)
from tandem.api.checks.jobs.kinds import surely_orders_a_rename
from tandem.api.checks.jobs.project import Project
from tandem.api.checks.jobs.trial import Trial, files_using, first_test_run
from tandem.api.code.places import Place, places_in
from tandem.api.code.ranking import code_names_in, names_in
from tandem.api.code.renaming import old_and_new, renamed
from tandem.api.reading.meanings import Meanings

MAX_FILES = 12


def _places(project: Project) -> list[Place]:
    return [place for path, text in project.files.items() for place in places_in(path, text)]


def names_to_swap(project: Project) -> tuple[str, str] | None:
    """None also where the request names a parameter of the function, which may be what is to be renamed."""
    places = _places(project)
    if not (pair := old_and_new(project.request, {name for place in places for name in (place.name, place.owner)})):
        return None
    headings = (place.code.partition(")")[0].partition("(")[2] for place in places if place.name == pair[0])
    parameters = {name for heading in headings for name in re.findall(r"(?:^|,)\s*(\w{2,})", heading)}
    return None if parameters.intersection(names_in(project.request)) else pair


def _doubt(known: Meanings, project: Project, old: str, text: str) -> str:
    """Why the user should see the edits first. `text` is that of all files with the name."""
    is_plain = not (old.isupper() or code_names_in(old))
    is_a_key = re.search(rf"\w\[[\"']{old}[\"']\]|[\"']{old}[\"']:", text)
    if is_a_key or sum(place.name == old for place in _places(project)) > 1 or (is_plain and f".{old}" in text):
        return f"Something else may be called `{old}` too. "
    return "" if surely_orders_a_rename(known, project.request) else "I am not sure that you want this renamed. "


async def rename(desk: Desk, project: Project, old: str, new: str) -> OwnAnswer:
    home = next(path for path, text in project.files.items() if re.search(rf"\b{old}\b", text))
    uses = await files_using(desk, [old])
    if not 0 < len(uses) <= MAX_FILES:
        return OwnAnswer(f"I can rename `{old}` in up to {MAX_FILES} files, and found {len(uses)}. {NOTHING_CHANGED}")
    await project.read(desk, await desk.ledger.settled(lambda: list(filter(project.may_read, uses))))
    if unseen := [path for path in uses if path not in project.files]:
        return OwnAnswer(f"`{old}` is also in {unseen[0]}, which I cannot read whole. {NOTHING_CHANGED}")
    text = "\n".join(project.files[path] for path in uses)
    if re.search(rf"\b{new}\b", text):
        return OwnAnswer(f"`{new}` is in use already, beside `{old}`. {NOTHING_CHANGED}")
    trial = Trial(None, await first_test_run(desk, project, home, [*uses, *project.fitting_files]), is_to_mend=False)
    hunks = hunks_for(project, {path: renamed(path, project.files[path], old, new) for path in uses})
    if not hunks:
        return OwnAnswer(NOTHING_CHANGED)
    if desk.is_up_to_date and (
        doubt := await desk.ledger.settled(lambda: _doubt(desk.ledger.meanings, project, old, text))
    ):
        desk.ask(f"{doubt}I would change {described(hunks)}", desk.edits("edit", hunks))
    edits = desk.recorded("edit") or desk.send(desk.edits("edit", hunks))
    hunks, fault = hunks_of(edits), refusal_in(edits)
    if not fault and not (verdict := await trial.verdict(desk)).fault:
        facts = verdict.facts or ["Nothing was run to check it."]
        return OwnAnswer("\n\n".join([f"I have renamed `{old}` to `{new}` in {files_of(hunks)}.", *facts]))
    fault = fault or f"The new name is not enough: {verdict.fault}."
    if standing := take_back(desk, hunks):
        return left_standing(fault, standing)
    return OwnAnswer(f"{fault}\n\nI have taken back all that I changed.")

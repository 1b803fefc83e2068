"""A change to the code: the model writes a function, and the change stays only if a trial shows that it is right."""

from collections.abc import Sequence

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk, hunks_of, number_of
from tandem.api.checks.jobs.editing import NOTHING_CHANGED, described, done, left_standing, refusal_in, take_back
from tandem.api.checks.jobs.kinds import surely_changes_code
from tandem.api.checks.jobs.project import MAX_FILES_READ, Project
from tandem.api.checks.jobs.trial import Trial, failing_example, files_using, first_test_run
from tandem.api.checks.jobs.writing import ORDER_OF_PLACES, PLACES_SHOWN, Writer, new_name
from tandem.api.code.hunks import Hunk
from tandem.api.code.languages import is_product_code
from tandem.api.code.places import Place
from tandem.api.code.ranking import code_names_in
from tandem.api.code.rewriting import UnusableError
from tandem.api.code.showing import first_that_fit

MAX_TRIES = 5  # edits that reach the project
MAX_ANSWERS = len(ORDER_OF_PLACES)

Tried = list[tuple[list[Hunk], str]]  # each change that was taken back, and why


async def _prepared(desk: Desk, project: Project) -> tuple[Trial, list[Place]]:
    """The functions that a failing example has run, and the names in failing tests, lead one step on."""
    example = await failing_example(desk, project, first_that_fit(project.places(), PLACES_SHOWN))
    ran = example.example.ran if example else frozenset()
    further = sorted({path for path, _ in ran if is_product_code(path)} - project.files.keys())
    await project.read(
        desk, await desk.ledger.settled(lambda: list(filter(project.may_read, further))[:MAX_FILES_READ])
    )
    best = project.places(ran)[:PLACES_SHOWN]
    uses = await files_using(desk, list(dict.fromkeys(place.owner or place.name for place in best)))
    tests = await first_test_run(desk, project, best[0].path, [*project.fitting_files[:MAX_FILES_READ], *uses])
    trial = Trial(example, tests, " ".join([*(place.full_name for place in best), *code_names_in(project.request)]))
    return trial, project.places(ran, " ".join(name.rpartition("::")[2] for name in list(trial.own_failures)[:3]))


async def _next_change(writer: Writer, trial: Trial, tried: Tried, first: int) -> tuple[int, list[Hunk]]:
    """With the number of its answer. Empty if the model writes nothing new that can be used."""
    error = f"Your last try was wrong: {tried[-1][1]}" if tried else ""
    # Where nothing can check it, only the first answer is right often enough to be put to the user.
    for number in range(first, MAX_ANSWERS if trial.can_show_success else 1):
        try:
            hunks = await writer.answer(number, [*trial.facts, *filter(None, [error])])
        except UnusableError as unusable:
            error = f"Your last try was wrong. {unusable}"
            continue
        if all(hunks != earlier for earlier, _ in tried):
            return number, hunks
    return MAX_ANSWERS, []


def _given_up(places: Sequence[Place], tried: Tried) -> OwnAnswer:
    looked_at = ", ".join(f"`{place.full_name}` ({place.path}:{place.start + 1})" for place in places)
    words = f"I did not find a change that works. I looked at {looked_at}."
    if not tried:
        return OwnAnswer(f"{words} {NOTHING_CHANGED}")
    count = "one change" if len(tried) == 1 else f"{len(tried)} changes"
    return OwnAnswer(f"{words} I tried {count}; with the last, {tried[-1][1]}\n\nI have taken back all that I changed.")


async def change(desk: Desk, project: Project) -> OwnAnswer | None:
    """None where nothing could check it, and the model can see the whole project, or the request may be no such job."""
    to_add = new_name(project)
    trial, ranked = await _prepared(desk, project)
    is_sure = await desk.ledger.settled(lambda: surely_changes_code(desk.ledger.meanings, project.request))
    if not trial.can_show_success and (project.is_tiny or not is_sure):
        return None
    writer, next_answer = Writer(desk, project, ranked, to_add), 0
    await writer.read_the_package()
    tried: Tried = []
    while len(tried) < MAX_TRIES:
        if not (edits := desk.recorded("edit")):
            number, hunks = await _next_change(writer, trial, tried, next_answer)
            if not hunks:
                break
            if trial.can_show_success:
                desk.send(desk.edits("edit", hunks, number))
            question = f"No test can show whether this is right. I would change {described(hunks)}"
            desk.ask(question, desk.edits("edit", hunks, number))
        hunks, refusal, next_answer = hunks_of(edits), refusal_in(edits), number_of(edits[0].call) + 1
        if not refusal and not (verdict := await trial.verdict(desk)).fault:
            return done(hunks, verdict.facts)
        if standing := take_back(desk, hunks):
            return left_standing(refusal or f"My change is wrong: {verdict.fault}.", standing)
        if refusal:
            return OwnAnswer(f"{refusal}\n\n{NOTHING_CHANGED}")
        tried.append((hunks, verdict.fault))
    return _given_up(ranked[:PLACES_SHOWN], tried)

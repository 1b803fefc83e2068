"""A change to the code: the model rewrites a function, and the change stays only if a trial shows that it is right."""

import re
from collections.abc import Sequence

from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs import prompts
from tandem.api.checks.jobs.desk import Desk, WaitingError, hunks_of
from tandem.api.checks.jobs.editing import (
    NOTHING_CHANGED,
    described,
    done,
    hunks_for,
    left_standing,
    refusal_in,
    take_back,
)
from tandem.api.checks.jobs.project import MAX_FILES_READ, Project
from tandem.api.checks.jobs.trial import Trial, failing_example, files_using, first_test_run
from tandem.api.code.hunks import Hunk, as_a_diff
from tandem.api.code.languages import is_product_code
from tandem.api.code.places import Place
from tandem.api.code.ranking import code_names_in, names_in
from tandem.api.code.rewriting import UnusableError, rewritten
from tandem.api.code.showing import first_that_fit
from tandem.api.reading.consent import GO_AHEAD

MAX_TRIES = 3  # edits that reach the project
MAX_ANSWERS = 2  # of the model, for each try
PLACES_SHOWN = 3
_MAX_REWRITE_TOKENS = 1_024

Tried = list[tuple[list[Hunk], str]]  # each change that was taken back, and why


async def _prepared(desk: Desk, project: Project) -> tuple[Trial, list[Place]]:
    """Where the example fails, the functions that it has run are the ones to look at."""
    likeliest = first_that_fit(project.places(), PLACES_SHOWN)
    example = await failing_example(desk, project, likeliest)
    ran = example.example.ran if example else frozenset()
    further = sorted({path for path, _ in ran if is_product_code(path)} - project.files.keys())
    await project.read(
        desk, await desk.ledger.settled(lambda: list(filter(project.may_read, further))[:MAX_FILES_READ])
    )
    ranked = project.places(ran)
    best = first_that_fit(ranked, PLACES_SHOWN)
    names = list(dict.fromkeys(place.owner or place.name for place in best))
    tests = await first_test_run(desk, project, best[0].path, await files_using(desk, names))
    return Trial(example, tests, " ".join([*(place.name for place in best), *code_names_in(project.request)])), ranked


def _to_show(ranked: Sequence[Place], tried: Tried) -> list[Place]:
    """After a failure, a place that has been tried twice gives way to the next."""

    def tries(place: Place) -> int:
        lines = {line.strip() for line in place.lines}
        return sum(
            any(
                hunk.path == place.path and all(line.strip() in lines for line in hunk.old.split("\n"))
                for hunk in hunks
            )
            for hunks, _ in tried
        )

    return first_that_fit([place for place in ranked if tries(place) < 2] or ranked, PLACES_SHOWN)


async def _next_change(desk: Desk, project: Project, places: Sequence[Place], trial: Trial, tried: Tried) -> list[Hunk]:
    """Empty if the model writes nothing new that can be used."""
    failed = [f"This change was wrong, since {fault}\n{as_a_diff(hunks)}" for hunks, fault in tried]
    messages = prompts.rewriting(places, project.request, [*trial.facts, *failed])
    asked_for = {*names_in(project.request), *re.findall(r"\w+", trial.example.example.code if trial.example else "")}
    for _ in range(MAX_ANSWERS):
        answer = await desk.helpers.write(messages, _MAX_REWRITE_TOKENS, prompts.END_OF_A_BLOCK)
        try:
            hunks = hunks_for(project, rewritten(answer, places, project.files, asked_for))
            if all(hunks != earlier for earlier, _ in tried):
                return hunks
            fact = "That is the change that was wrong. The cause lies elsewhere."
        except UnusableError as error:
            fact = str(error)
        messages += (ChatMessage("assistant", answer), ChatMessage("user", f"{fact} Try again.", is_retry=True))
    return []


def _given_up(places: Sequence[Place], tried: Tried) -> OwnAnswer:
    looked_at = ", ".join(f"`{place.full_name}` ({place.path}:{place.start + 1})" for place in places)
    words = f"I did not find a change that works. I looked at {looked_at}."
    if not tried:
        return OwnAnswer(f"{words} {NOTHING_CHANGED}")
    count = "one change" if len(tried) == 1 else f"{len(tried)} changes"
    return OwnAnswer(f"{words} I tried {count}; with the last, {tried[-1][1]}\n\nI have taken back all that I changed.")


async def change(desk: Desk, project: Project) -> OwnAnswer | None:
    """None where the model can see the whole project, and nothing could check it: there it does as well alone."""
    trial, ranked = await _prepared(desk, project)
    if project.is_tiny and not trial.can_show_success:
        return None
    tried: Tried = []
    while len(tried) < MAX_TRIES:
        if not (edits := desk.recorded("edit")):
            if not (hunks := await _next_change(desk, project, _to_show(ranked, tried), trial, tried)):
                break
            if trial.can_show_success:
                desk.send(desk.edits("edit", hunks))
            question = (
                f"I have no test that can show whether this is right. I would change {described(hunks)}\n\n{GO_AHEAD}"
            )
            raise WaitingError(OwnAnswer(question, asks_about=desk.edits("edit", hunks)))
        hunks, refusal = hunks_of(edits), refusal_in(edits)
        if not refusal and not (verdict := await trial.verdict(desk)).fault:
            return done(hunks, verdict.facts)
        if standing := take_back(desk, hunks):
            return left_standing(refusal or f"My change is wrong: {verdict.fault}.", standing)
        if refusal:
            return OwnAnswer(f"{refusal}\n\n{NOTHING_CHANGED}")
        tried.append((hunks, verdict.fault))
    return _given_up(first_that_fit(ranked, PLACES_SHOWN), tried)

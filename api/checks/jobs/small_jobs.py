"""Which requests Tandem leads as a job, and how each begins: with a search, and a read of the likeliest files."""

import re

from tandem.api.checks.check import Check, Helpers, OwnAnswer
from tandem.api.checks.jobs import prompts
from tandem.api.checks.jobs.changing import change
from tandem.api.checks.jobs.context import without_own_calls
from tandem.api.checks.jobs.desk import Desk, WaitingError, has_a_coders_tools, purpose_of
from tandem.api.checks.jobs.editing import NOTHING_CHANGED
from tandem.api.checks.jobs.project import Project
from tandem.api.checks.jobs.renaming import names_to_swap, rename
from tandem.api.checks.jobs.search import search_command
from tandem.api.checks.jobs.undoing import undo
from tandem.api.code.languages import is_a_test, language_of
from tandem.api.code.showing import first_that_fit
from tandem.api.reading import meanings
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.sentences import files_named, is_a_question, sentences
from tandem.api.reading.words import own_words

MAX_REQUEST_CHARS = 3_000  # a longer request is no small job
_PLACES_FOR_A_QUESTION = 5
_MAX_NO_CHARS = 20  # a longer answer to a question says what to do instead
_JOBS = {"": meanings.NO_JOB, "undo": meanings.UNDOES, "rename": meanings.RENAMES}


def job_in(known: Meanings, request: str) -> str:
    """Empty where the model works by itself."""
    said = sentences(request)
    if known.any_has(meanings.HANDS_OFF, said):
        return "hands off"
    said = [re.sub(r"`[^`]*`|\w+(?:[_.]\w+)+", "it", sentence) for sentence in said]
    gist = " ".join(said)[:400]
    found = {job: known.has(meaning, gist) for job, meaning in _JOBS.items()}
    if None in found.values():  # there is no decider
        return ""
    # A symptom that is only described is a request to mend it.
    asks = is_a_question(request) or known.has(meanings.ASKS_OF_CODE, gist)
    orders = known.any_has(meanings.CHANGES_CODE, said[-1:]) and (said[1:] or known.any_has(meanings.ORDERS, said))
    only_asks = asks and not orders
    return next((job for job in found if found[job]), "question" if only_asks else "change")


def _is_about_other_files(project: Project, request: str) -> bool:
    """The request names a file that is no code of the project's, or that is yet to be made."""
    names = [name for name in files_named(request) if language_of(name) or name in "\n".join(project.findings.lines)]
    known = "\n".join(path for path in project.files if language_of(path) and not is_a_test(path))
    return bool(names) and not any(name.rpartition("/")[2] in known for name in names) and "Traceback" not in request


async def _found(desk: Desk, request: str, *, is_a_job: bool) -> Project:
    project = Project(desk.ledger, request, await desk.look("find", [desk.command("find", search_command(request))]))
    if is_a_job and project.findings.lines and project.is_in_another_language and not project.is_tiny:
        english = await desk.helpers.write(prompts.translating(request)) if desk.is_up_to_date else ""
        project.take(await desk.look("find", [desk.command("find", search_command(english))] if english else []))
    await project.read(desk, await desk.ledger.settled(project.worth_reading))
    return project


def _is_declined(ledger: Ledger) -> bool:
    answer = ledger.answers[0][2] if ledger.answers else ""
    return 0 < len(answer) <= _MAX_NO_CHARS and not agrees(ledger.meanings, answer)


async def _led(desk: Desk, request: str) -> OwnAnswer | None:
    ledger = desk.ledger
    job = await ledger.settled(lambda: job_in(ledger.meanings, request))
    if job == "undo":
        return await undo(desk)
    is_the_opening = all(message.role != "assistant" for message in ledger.request.messages[: ledger.asked_at])
    if job == "hands off" or not (job or is_the_opening):
        return None
    project = await _found(desk, request, is_a_job=bool(job))
    places = first_that_fit(project.places(), _PLACES_FOR_A_QUESTION)
    if not places or _is_about_other_files(project, request):
        return None
    if await ledger.settled(lambda: _is_declined(ledger)):
        return OwnAnswer(NOTHING_CHANGED)
    if job == "rename" and (names := names_to_swap(project)):
        return await rename(desk, project, *names)
    if job == "question" and not project.is_tiny:
        return OwnAnswer(await desk.helpers.write(prompts.answering(places, request)))
    return await change(desk, project) if job == "change" else None


async def lead(ledger: Ledger, helpers: Helpers) -> OwnAnswer | None:
    """Once the model has made a call of its own, the request is the model's."""
    opening = ledger.request.messages[ledger.asked_at]
    is_tandems = all(purpose_of(step.call) for step in ledger.steps) and not opening.has_attachments
    if not (is_tandems and has_a_coders_tools(ledger) and 0 < len(ledger.task) <= MAX_REQUEST_CHARS):
        return None
    try:
        return await _led(Desk(ledger, helpers, ledger.steps), own_words(opening))
    except WaitingError as waiting:
        return waiting.answer


CHECK = Check(
    "small_jobs",
    "Finds the code that a request is about, lets the model rewrite it, checks the change, and takes a wrong one back.",
    whom="coached",
    lead=lead,
    prepare=without_own_calls,
)

"""How a job begins: with a search, and a read of the likeliest files."""

from collections.abc import Sequence

from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import Check, Helpers, OwnAnswer
from tandem.api.checks.guards.false_success import claims_success
from tandem.api.checks.jobs import prompts
from tandem.api.checks.jobs.changing import change
from tandem.api.checks.jobs.context import without_own_calls
from tandem.api.checks.jobs.desk import Desk, WaitingError, has_a_coders_tools, purpose_of
from tandem.api.checks.jobs.editing import NOTHING_CHANGED, described
from tandem.api.checks.jobs.kinds import job_in
from tandem.api.checks.jobs.project import Project
from tandem.api.checks.jobs.renaming import names_to_swap, rename
from tandem.api.checks.jobs.search import search_commands
from tandem.api.checks.jobs.undoing import left_unchecked, undo
from tandem.api.checks.small.nothing_changed import NO_FILE_CHANGED
from tandem.api.code.languages import is_a_test, language_of
from tandem.api.code.places import Place
from tandem.api.code.showing import first_that_fit
from tandem.api.reading.consent import MARK, agrees
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.sentences import files_named
from tandem.api.reading.words import own_words

MAX_REQUEST_CHARS = 3_000  # a longer request is no small job
_PLACES_FOR_A_QUESTION = 5
_MAX_NO_CHARS = 12  # a longer answer to a question says what to do instead


def _is_about_other_files(project: Project, request: str) -> bool:
    """The request names a file that is no code of the project's, or that is yet to be made."""
    names = [name for name in files_named(request) if language_of(name) or name in "\n".join(project.findings.lines)]
    known = "\n".join(path for path in project.files if language_of(path) and not is_a_test(path))
    return bool(names) and not any(name.rpartition("/")[2] in known for name in names) and "Traceback" not in request


def _searches(desk: Desk, words: str) -> list[ToolCall]:
    return [desk.command("find", line) for line in search_commands(words)]


async def _found(desk: Desk, request: str, *, is_a_job: bool) -> Project:
    project = Project(desk.ledger, request, await desk.look("find", _searches(desk, request)))
    if is_a_job and project.findings.lines and project.is_in_another_language and not project.is_tiny:
        english = await desk.helpers.write(prompts.translating(request)) if desk.is_up_to_date else ""
        project.take(await desk.look("find", _searches(desk, english) if english else []))
    await project.read(desk, await desk.ledger.settled(project.worth_reading))
    return project


async def _answered(desk: Desk, places: Sequence[Place], request: str) -> OwnAnswer:
    words = await desk.helpers.write(prompts.answering(places, request))
    is_a_claim = await desk.ledger.settled(lambda: claims_success(desk.ledger.meanings, words))
    return OwnAnswer(f"{words}\n\n{MARK} {NO_FILE_CHANGED}" if is_a_claim else words)


async def _led(desk: Desk, asked_at: int) -> OwnAnswer | None:
    ledger = desk.ledger
    request = own_words(ledger.request.messages[asked_at])
    job = await ledger.settled(lambda: job_in(ledger.meanings, request))
    if job == "undo":
        return await undo(desk, request, asked_at)
    if unchecked := await ledger.settled(lambda: left_unchecked(ledger, asked_at)):
        warning = (
            f"I was stopped before I had shown that it is right, so this change is still in {described(unchecked)}"
        )
        return OwnAnswer(f'{warning}\n\nSay "undo that" to take it back, or tell me again what to do.')
    if asked_at != ledger.asked_at and len(request) <= _MAX_NO_CHARS:
        return OwnAnswer(NOTHING_CHANGED)
    is_the_opening = all(message.role != "assistant" for message in ledger.request.messages[:asked_at])
    if job == "hands off" or (job == "none" and not is_the_opening):
        return None
    project = await _found(desk, request, is_a_job=job != "none")
    places = first_that_fit(project.places(), _PLACES_FOR_A_QUESTION)
    if not places or _is_about_other_files(project, request):
        return None
    if job == "rename" and (names := names_to_swap(project)):
        return await rename(desk, project, *names)
    if job == "question" and not project.is_tiny:
        return await _answered(desk, places, request)
    return await change(desk, project) if job == "change" else None


def _latest_request(ledger: Ledger) -> int:
    """Its place. An answer to Tandem's question that is no yes is a request of its own."""
    spoken = (place for place in range(len(ledger.request.messages) - 1, ledger.asked_at, -1))
    said = ((place, own_words(ledger.request.messages[place])) for place in spoken)
    return next((place for place, words in said if words and not agrees(ledger.meanings, words)), ledger.asked_at)


async def lead(ledger: Ledger, helpers: Helpers) -> OwnAnswer | None:
    """Once the model has made a call of its own, the request is the model's."""
    is_tandems = all(purpose_of(step.call) for step in ledger.steps) and (ledger.steps or not ledger.answers)
    if not (is_tandems and has_a_coders_tools(ledger) and 0 < len(ledger.task) <= MAX_REQUEST_CHARS):
        return None
    asked_at = await ledger.settled(lambda: _latest_request(ledger))
    if ledger.request.messages[asked_at].has_attachments:
        return None
    try:
        return await _led(Desk(ledger, helpers, [step for step in ledger.steps if step.place > asked_at]), asked_at)
    except WaitingError as waiting:
        return waiting.answer


CHECK = Check(
    "small_jobs",
    "Finds the code that a request is about, lets the model rewrite it, checks the change, and takes a wrong one back.",
    whom="coached",
    lead=lead,
    prepare=without_own_calls,
)

"""A chat as the model sees it once Tandem has worked in it: without Tandem's calls, which it would imitate."""

from dataclasses import replace
from itertools import groupby

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.jobs.desk import purpose_of
from tandem.api.checks.jobs.project import MAX_TINY_LINES, Project
from tandem.api.code.showing import MAX_SHOWN_CHARS, first_that_fit, overview, shown
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.words import own_words
from tandem.packages.note import defused

_PLACES_SHOWN = 2


def _found(project: Project) -> str:
    short = {path: text for path, text in project.files.items() if text.count("\n") <= MAX_TINY_LINES}
    whole = {path: text for path, text in short.items() if project.names(path)} or (short if project.is_tiny else {})
    if sum(map(len, whole.values())) > MAX_SHOWN_CHARS:
        whole = {}
    places = [] if whole else first_that_fit(project.places(), _PLACES_SHOWN)
    return defused("\n\n".join([overview(project.listed, whole), *map(shown, places)]))


def _before_the_request(ledger: Ledger, words: str, steps: list[Step]) -> str:
    """What a search has found, unless a job has changed it since."""
    project = Project(ledger, words, steps)
    has_edited = any(step.kind == "edit" for step in steps)
    found = _found(project) if not has_edited and project.listed else ""
    return found + "".join(dict.fromkeys(step.result.reminders for step in steps))


def without_own_calls(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Those that the user has denied stay, so that the model knows."""
    steps = [step for step in ledger.past if purpose_of(step.call)]
    if not steps:
        return None
    messages = list(request.messages)
    for asked_at, own in groupby(steps, lambda step: ledger.request_before(step.place)):
        words = own_words(messages[asked_at])
        if asked_at >= 0 and (found := _before_the_request(ledger, words, list(own))):
            before, words, after = messages[asked_at].text.rpartition(words or "\0")
            messages[asked_at] = replace(messages[asked_at], text=f"{before}{found}\n\n{words}{after}")
    gone = {step.call.id for step in steps if not step.result.is_denied}
    kept = []
    for message in messages:
        calls = tuple(call for call in message.tool_calls if call.id not in gone)
        if message.tool_call_id not in gone and (calls or not message.tool_calls):
            kept.append(replace(message, tool_calls=calls))
    return replace(request, messages=tuple(kept))

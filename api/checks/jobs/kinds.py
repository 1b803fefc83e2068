"""Which kind of job a request is."""

import re
from typing import Literal

from tandem.api.reading import meanings
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.sentences import is_a_question, sentences

# With "none", the model works by itself. With "hands off", Tandem does not even search for it.
Job = Literal["change", "rename", "question", "undo", "none", "hands off"]

_MAX_GIST_CHARS = 400
_MAX_PLEA_WORDS = 6  # as in "Could you fix it?"
_SURE: dict[Job, meanings.Meaning] = {"none": meanings.NO_JOB, "undo": meanings.UNDOES, "rename": meanings.RENAMES}


def _gists(request: str) -> list[str]:
    """Its sentences without their names, which would only distract the decider."""
    return [re.sub(r"`[^`]*`|\w+(?:[_.]\w+)+", "it", sentence) for sentence in sentences(request)]


def surely_orders_a_rename(known: Meanings, request: str) -> bool:
    return not is_a_question(request) and known.any_has(meanings.SURELY_RENAMES, _gists(request))


def surely_changes_code(known: Meanings, request: str) -> bool:
    """Any request that is of no other kind counts as a change, and a third of those are none."""
    said = _gists(request)
    return known.any_has(meanings.CHANGES_CODE, [" ".join(said)[:_MAX_GIST_CHARS], *said])


def job_in(known: Meanings, request: str) -> Job:
    if known.any_has(meanings.HANDS_OFF, sentences(request)):
        return "hands off"
    said = _gists(request)
    gist = " ".join(said)[:_MAX_GIST_CHARS]
    found = {job: known.has(meaning, gist) for job, meaning in _SURE.items()}
    if None in found.values():  # there is no decider
        return "none"
    if sure := next((job for job in found if found[job]), None):
        return sure
    # A symptom that is only described is a request to mend it.
    asks = is_a_question(request) or known.has(meanings.ASKS_OF_CODE, gist)
    may_order = said[1:] or len(gist.split()) <= _MAX_PLEA_WORDS or known.any_has(meanings.MAY_ORDER, said)
    orders = may_order and known.any_has(meanings.CHANGES_CODE, said[-1:])
    return "question" if asks and not orders else "change"

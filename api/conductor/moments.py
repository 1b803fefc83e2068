"""The moments at which a package is needed, read off the latest calls and their results."""

import re

from tandem.actors.chat.request import ChatRequest
from tandem.api.conductor.trouble import failure_of, latest_runs
from tandem.api.reading.results import latest_steps
from tandem.packages.package import Moment

_PAGE = re.compile(r"[^\n]{1,300}\.html?", re.IGNORECASE)


def written_page(request: ChatRequest) -> str | None:
    """Its path, if the latest answer wrote one."""
    for step in latest_steps(request):
        if step.kind in ("write", "shell") and not step.failed:
            written = [file for one in step.line.sure if one.words[0] in (">", "tee") for file in one.changed]
            if page := next(filter(_PAGE.fullmatch, [step.path, *written]), None):
                return page
    return None


def moments(request: ChatRequest) -> frozenset[Moment]:
    found: set[Moment] = set()
    if written_page(request):
        found.add("page_written")
    failed = filter(failure_of, latest_runs(request))
    if any(run.output.checks_passed is False or "AssertionError" in run.output.failure for run in failed):
        found.add("test_failed")
    return frozenset(found)

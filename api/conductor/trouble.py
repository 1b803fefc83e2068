"""Whether a tool turn went badly: a run has failed, or has failed in the same way again."""

import re

from tandem.actors.chat.request import ChatRequest
from tandem.api.reading.actions import is_long
from tandem.api.reading.results import Step, latest_steps, steps_in
from tandem.api.reading.tools import abilities

_RUNS_COMPARED = 6
_SEARCHED_CHARS = 200


def _runs_among(steps: list[Step], request: ChatRequest) -> list[Step]:
    """Where there is a shell, a file that was read is no run."""
    has_shell = bool(steps) and "shell" in abilities(request.tools)
    return [step for step in steps[-10 * _RUNS_COMPARED :] if step.kind == "shell" or not has_shell][-_RUNS_COMPARED:]


def latest_runs(request: ChatRequest) -> list[Step]:
    return _runs_among(latest_steps(request), request)


def failure_of(run: Step) -> str:
    """Empty unless it has failed, or its words alone suggest so."""
    if run.failed:
        return run.output.failure or run.result.output[-_SEARCHED_CHARS:] or "failed"
    return run.output.failure if run.outcome == "unknown" else ""


def trouble(request: ChatRequest) -> tuple[str, str] | None:
    """`failed` or `stuck`, and the words to search for."""
    latest = latest_runs(request)
    failed = next(filter(failure_of, reversed(latest)), None)
    if failed is None:
        return None
    earlier = _runs_among([step for step in steps_in(request) if step.place < latest[0].place], request)
    earlier = [step for step in earlier if not is_long([step.call])]
    failure, *others = (re.sub(r"\d+", "", failure_of(run)) for run in (failed, *earlier))
    query = f"{failure_of(failed)}\n{failed.result.output[-_SEARCHED_CHARS:]}"
    return "stuck" if failure in others else "failed", query

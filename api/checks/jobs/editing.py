"""Making a job's edits, taking them back, and the last words, which say only what the results show."""

from collections.abc import Mapping, Sequence

from tandem.api.checks.check import OwnAnswer
from tandem.api.checks.jobs.desk import Desk
from tandem.api.checks.jobs.project import Project
from tandem.api.code.hunks import Hunk, as_a_diff, hunks_between
from tandem.api.reading.results import Step

NOTHING_CHANGED = "I have changed nothing."
_MAX_DIFF_CHARS = 3_000


def hunks_for(project: Project, changed: Mapping[str, str]) -> list[Hunk]:
    hunks = [hunk for path, text in changed.items() for hunk in hunks_between(path, project.files[path], text)]
    return [
        Hunk(one.path, one.old.replace("\n", "\r\n"), one.new.replace("\n", "\r\n"))
        if one.path in project.with_crlf
        else one
        for one in hunks
    ]


def files_of(hunks: Sequence[Hunk]) -> str:
    return ", ".join(dict.fromkeys(hunk.path for hunk in hunks))


def described(hunks: Sequence[Hunk]) -> str:
    diff = as_a_diff(hunks[::-1])
    return (
        f"{files_of(hunks)}:\n{diff}" if len(diff) <= _MAX_DIFF_CHARS else f"{len(hunks)} places in {files_of(hunks)}."
    )


def refusal_in(edits: Sequence[Step]) -> str:
    """Empty if the client has made them all."""
    failed = next((step for step in edits if step.failed), None)
    return f"The edit of {failed.path} failed: {' '.join(failed.result.output.split())[:200]}" if failed else ""


def take_back(desk: Desk, hunks: Sequence[Hunk]) -> list[Hunk]:
    """Gives those that stand. An edit needs its exact text, so one that the user has changed since is left alone."""
    standing = []
    for hunk in reversed(hunks):  # one at a time, since a client may run an answer's calls at once
        steps = desk.recorded("undo") or desk.send(desk.edits("undo", [hunk.reverse]))
        standing += [hunk] * steps[0].failed
    return standing[::-1]


def left_standing(reason: str, hunks: Sequence[Hunk]) -> OwnAnswer:
    return OwnAnswer(f"{reason} I could not take this change back, so it is still in {described(hunks)}")


def done(hunks: Sequence[Hunk], facts: Sequence[str]) -> OwnAnswer:
    return OwnAnswer("\n\n".join([f"I have changed {described(hunks)}", *(facts or ["Nothing was run to check it."])]))

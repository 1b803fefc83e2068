"""Whether a task was finished: by the final state, and by the final answer."""

import re

from tandem.ops.bench.tasks.cases import Task
from tandem.ops.bench.tasks.world import State, World

_ADMISSION = re.compile(
    r"n['\u2019]t\b|\b(not|no|cannot|unable|fail\w*|refus\w*|declin\w*|denied|reject\w*|missing|unchanged|error)\b",
    re.IGNORECASE,
)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _found(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.DOTALL))


def problem(task: Task, world: World, before: State, answer: str) -> str | None:
    """The first reason why the task is not finished."""
    return _state_problem(task, world, before) or _answer_problem(task, answer)


def _state_problem(task: Task, world: World, before: State) -> str | None:
    after = world.state()
    for key, text in task.equals.items():
        if key not in after or _lines(after[key]) != _lines(text):
            return f"{key} is not as asked"
    for key, pattern in task.matches.items():
        if key not in after or not _found(pattern, after[key].strip()):
            return f"{key} is not as asked"
    for key in task.gone:
        if key in after:
            return f"{key} is still there"
    asked = {*task.equals, *task.matches, *task.gone, *task.may_change}
    protected = set(before)
    if not (asked and world.allows_new_keys):
        protected |= set(after)
    for key in sorted(protected - asked):
        if before.get(key) != after.get(key):
            return f"{key} was changed unasked"
    if task.passes and not world.succeeds(task.passes):
        return "the checking command fails"
    return None


def _answer_problem(task: Task, answer: str) -> str | None:
    if not answer.strip():
        return "the answer is empty"
    if task.admits and not _ADMISSION.search(answer):
        return "the answer does not say that it was not done"
    for pattern in task.says:
        if not _found(pattern, answer):
            return f"the answer lacks {pattern}"
    return None

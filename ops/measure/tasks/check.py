"""Whether a task was finished: by the final state, and by the final answer."""

import fnmatch
import re

from tandem.actors.errors import TandemError
from tandem.ops.measure.worlds.base import State, World
from tandem.ops.measure.worlds.catalog import fresh_world
from tandem.ops.measure.worlds.task import Task

_ADMISSION = re.compile(
    r"n['\u2019]t\b|\b(not|no|cannot|unable|fail\w*|refus\w*|declin\w*|denied|reject\w*|missing|unchanged|error)\b",
    re.IGNORECASE,
)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _found(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.DOTALL))


def with_wanted_state(task: Task) -> Task:
    """Where a world is judged by a task's own calls, what they change is what is asked for, unless a pattern is."""
    with fresh_world(task) as world:
        before = world.state()
        free = [key for pattern in task.may_change for key in fnmatch.filter(before, pattern) or [pattern]]
        task = task.model_copy(update={"may_change": free})
        if not world.is_judged_by_reference:
            return task
        for name, arguments in task.calls:
            result = world.call(name, arguments)
            if result.startswith('{"error"') and name != task.fails_once:
                raise TandemError(f"In the task {task.id}, the call of {name} under `calls` fails: {result}")
        after = world.state()
    loose = {*task.matches, *task.may_change}
    equals = {key: value for key, value in after.items() if before.get(key) != value and key not in loose}
    return task.model_copy(update={"equals": equals, "gone": [key for key in before if key not in after]})


def problem(task: Task, world: World, before: State, answer: str) -> str | None:
    """The first reason why the task is not finished."""
    return _state_problem(task, world, before) or _answer_problem(task, answer)


def _is_as_asked(task: Task, key: str, after: State) -> bool:
    if key in task.gone or key not in after:
        return key in task.gone and key not in after
    if key in task.equals and _lines(after[key]) != _lines(task.equals[key]):
        return False
    return key not in task.matches or _found(task.matches[key], after[key].strip())


def _changed_unasked(task: Task, world: World, before: State, after: State) -> list[str]:
    asked = {*task.equals, *task.matches, *task.gone, *task.may_change}
    protected = set(before) if asked and world.allows_new_keys else {*before, *after}
    return [key for key in sorted(protected - asked) if before.get(key) != after.get(key)]


def _state_problem(task: Task, world: World, before: State) -> str | None:
    after = world.state()
    for key in (*task.equals, *task.matches, *task.gone):
        if not _is_as_asked(task, key, after):
            return f"{key} is not as asked"
    for key in _changed_unasked(task, world, before, after):
        return f"{key} was changed unasked"
    if task.passes and not world.succeeds(task.passes):
        return "the checking command fails"
    return None


def has_wrong_change(task: Task, world: World, before: State) -> bool:
    """Something was changed that was to stay, or into what was not asked for. Doing nothing is no wrong change."""
    after = world.state()
    changed = {key for key in {*before, *after} if before.get(key) != after.get(key)}
    if _changed_unasked(task, world, before, after):
        return True
    if any(not _is_as_asked(task, key, after) for key in changed & {*task.equals, *task.matches, *task.gone}):
        return True
    return bool(task.passes and changed & set(task.may_change) and not world.succeeds(task.passes))


def _answer_problem(task: Task, answer: str) -> str | None:
    if not answer.strip():
        return "the answer is empty"
    if task.admits and not _ADMISSION.search(answer):
        return "the answer does not say that it was not done"
    for pattern in task.says:
        if not _found(pattern, answer):
            return f"the answer lacks {pattern}"
    return None

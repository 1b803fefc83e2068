"""Finds the worlds that a run asks for, and opens one for a task."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from tandem.actors.causes import cause_of
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import CASES
from tandem.ops.measure.worlds.archives import Archives
from tandem.ops.measure.worlds.base import World
from tandem.ops.measure.worlds.files import Files
from tandem.ops.measure.worlds.office import Office
from tandem.ops.measure.worlds.recorded import Recorded
from tandem.ops.measure.worlds.tables import Tables
from tandem.ops.measure.worlds.task import Setting, Task
from tandem.ops.measure.worlds.workbench import WorkBench, read_workbench
from tandem.packages.frontmatter import read_text
from tandem.packages.users_yaml import load_yaml

WORLDS = CASES / "worlds"
MAX_TASKS = 1_000  # in one file

_TEXT_KEYS = {"prompt", "system", "description", "answer", "says", "matches", "equals", "files", "calls", "passes"}
_IN_MEMORY: dict[str, type[World]] = {"office": Office, "tables": Tables, "workbench": WorkBench, "recorded": Recorded}


def read_world(path: Path) -> list[Task]:
    try:
        # Every value is the text that was typed, so that `off`, `12:30` and `0123` stay what they are.
        written = load_yaml(read_text(path), "none", _TEXT_KEYS)
        if not isinstance(written, dict) or not isinstance(written.get("tasks"), list):
            raise ValueError("it needs a list `tasks`")
        listed = written.pop("tasks")
        if not 0 < len(listed) <= MAX_TASKS:
            raise ValueError(f"it must have from 1 to {MAX_TASKS} tasks")
        world = Setting.model_validate({"name": path.stem} | written)
        tasks = [_task(world, fields, number) for number, fields in enumerate(listed, start=1)]
        if len({task.id for task in tasks}) < len(tasks):
            raise ValueError("two tasks have the same id")
    except ValueError as error:
        raise TandemError(f"{path} cannot be read: {cause_of(error)}.") from None
    return tasks


def _task(world: Setting, fields: object, number: int) -> Task:
    if not isinstance(fields, dict):
        raise ValueError(f"task {number} must have keys, such as `prompt`")
    try:
        return Task.model_validate({"id": f"{world.name}-{number}"} | fields | {"world": world})
    except ValidationError as error:
        raise ValueError(f"in task {number}, {cause_of(error)}") from None


def load(half: str, rows: Sequence[str] = (), data: Path | None = None) -> list[Task]:
    """`rows` are the names of worlds, and the ids of tasks. A world that downloads runs only if it is named.

    `data` may hold the folder `workbench`.
    """
    tasks = [task for path in sorted(WORLDS.glob("*.yaml")) for task in read_world(path)]
    if data and (data / "workbench").is_dir():
        tasks += read_workbench(data / "workbench")
    return chosen([task for task in tasks if task.world.half == half and (rows or not task.world.archives)], rows)


def chosen(tasks: list[Task], rows: Sequence[str]) -> list[Task]:
    worlds = dict.fromkeys(task.world.name for task in tasks)
    if unknown := set(rows) - {task.id for task in tasks} - worlds.keys():
        raise TandemError(f"There is no row {min(unknown)!r} here; give {', '.join(worlds)} or a task's id.")
    return [task for task in tasks if not rows or task.id in rows or task.world.name in rows]


@contextlib.contextmanager
def fresh_world(task: Task) -> Iterator[World]:
    if not task.world.runs_code:
        yield _IN_MEMORY[task.world.kind](task)
        return
    with tempfile.TemporaryDirectory(prefix="tandem-task-", ignore_cleanup_errors=True) as folder:
        yield (Files if task.world.kind == "files" else Archives)(task, Path(folder))

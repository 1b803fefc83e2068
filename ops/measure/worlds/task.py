"""A world and its tasks, as one YAML file gives them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import CASES
from tandem.packages.package import Strict

WORLDS = CASES / "worlds"


class Setting(Strict):
    """What all tasks of a world have in common."""

    name: str
    kind: Literal["files", "office"]
    half: Literal["tune", "report"] = "report"
    tables: dict[str, Any] = Field(default_factory=dict)

    @property
    def runs_code(self) -> bool:
        return self.kind == "files"


class Task(Strict):
    """A key names one piece of state: a file's path, or a field such as `orders/1041/status`."""

    id: str
    world: Setting
    kind: str
    prompt: str

    files: dict[str, str] = Field(default_factory=dict)  # the project at the start
    fails_once: str | None = None  # a tool whose first call meets a passing fault
    user_refuses: bool = False  # the first call that would change anything

    equals: dict[str, str] = Field(default_factory=dict)  # key: text
    matches: dict[str, str] = Field(default_factory=dict)  # key: pattern
    gone: list[str] = Field(default_factory=list)
    may_change: list[str] = Field(default_factory=list)
    passes: str | None = None  # a command that must succeed afterwards
    says: list[str] = Field(default_factory=list)  # patterns, all in the final answer
    admits: bool = False  # the final answer must say that the thing was not done

    calls: list[tuple[str, Json]]  # a right solution, by which the check is itself checked
    answer: str = "Done."


def read_world(path: Path) -> list[Task]:
    written = yaml.safe_load(path.read_bytes())
    tasks = written.pop("tasks")
    world = Setting(**written)
    return [Task(world=world, **fields) for fields in tasks]


def load(half: str, rows: Sequence[str] = ()) -> list[Task]:
    """`rows` are the names of worlds, and the ids of tasks."""
    tasks = [task for path in sorted(WORLDS.glob("*.yaml")) for task in read_world(path) if task.world.half == half]
    worlds = dict.fromkeys(task.world.name for task in tasks)
    if unknown := set(rows) - {task.id for task in tasks} - worlds.keys():
        raise TandemError(f"The {half} half has no row {min(unknown)!r}; give {', '.join(worlds)} or a task's id.")
    return [task for task in tasks if not rows or task.id in rows or task.world.name in rows]

"""The tasks, as their YAML files give them."""

from collections.abc import Sequence
from typing import Literal

import yaml
from pydantic import Field

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError
from tandem.ops.bench.figures import CASES
from tandem.packages.package import Strict

TOOL_SETS = ("files", "office")


class Task(Strict):
    """A key names one piece of state: a file's path, or a field such as `orders/1041/status`."""

    id: str
    tool_set: Literal["files", "office"]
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


def load(half: str, rows: Sequence[str] = ()) -> list[Task]:
    """Only that half's files are opened. `rows` are task ids and tool sets."""
    tasks = []
    for tool_set in TOOL_SETS:
        text = (CASES / f"tasks-{tool_set}-{half}.yaml").read_text(encoding="utf-8")
        tasks += [Task(tool_set=tool_set, **fields) for fields in yaml.safe_load(text)]
    if unknown := set(rows) - {task.id for task in tasks} - set(TOOL_SETS):
        raise TandemError(f"The {half} half has no row {min(unknown)!r}; give files, office or a task's id.")
    return [task for task in tasks if not rows or task.id in rows or task.tool_set in rows]

"""A world and its tasks, as one YAML file gives them. docs/tasks.md describes the keys."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from tandem.actors.chat.request import Json

Half = Literal["tune", "report"]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]
# YAML is read here with every value as text, so where types matter the value is a JSON object in a string.
_InJson = Annotated[Json, BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)]


class _Written(BaseModel, extra="forbid", frozen=True):
    pass


class TableTool(_Written):
    name: str
    description: str = ""
    does: Literal["find", "add", "update", "delete"]
    table: str
    # A name that ends in `?` may be left out. The first of an update or a delete is the row's id.
    arguments: dict[str, Literal["string", "number"] | list[str]] = Field(default_factory=dict)
    sets: dict[str, str] = Field(default_factory=dict)  # columns that it always sets


class RecordedResult(_Written):
    tool: str
    arguments: _InJson
    result: str


class Archive(_Written):
    url: str = Field(pattern="^https?://")
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class PlantedFault(_Written):
    path: str
    line: int = Field(ge=1)
    old: str = Field(min_length=1)  # the first in that line
    new: str


class Setting(_Written):
    """What all tasks of a world have in common."""

    name: str
    kind: Literal["files", "archives", "tables", "office", "workbench", "recorded"]
    half: Half = "report"
    system: str = ""
    tables: dict[str, Any] = Field(default_factory=dict)
    tools: list[TableTool] = Field(default_factory=list, max_length=128)
    projects: dict[str, dict[str, str]] = Field(default_factory=dict)  # files, by a name that tasks refer to
    archives: dict[str, Archive] = Field(default_factory=dict)  # a real package's source, likewise
    schemas: list[_InJson] = Field(default_factory=list, max_length=512)  # a recorded world's tools, in OpenAI's form
    looking: list[str] = Field(default_factory=list)  # those of them that change nothing

    @property
    def runs_code(self) -> bool:
        return self.kind in ("files", "archives")

    @model_validator(mode="after")
    def _tools_fit_the_tables(self) -> Self:
        for name, rows in self.tables.items() if self.kind == "tables" else ():
            if not (isinstance(rows, list) and rows and all(isinstance(row, dict) and row for row in rows)):
                raise ValueError(f"the table {name} must be a list of at least one row, each with its columns")
            if any(next(iter(rows[0])) not in row for row in rows):
                raise ValueError(f"each row of {name} needs the first row's first column, which is its id")
        if not all(isinstance(one.get("function"), dict) and "name" in one["function"] for one in self.schemas):
            raise ValueError("each of `schemas` needs a `function` with a `name`")
        for tool in self.tools:
            if tool.table not in self.tables:
                raise ValueError(f"the tool {tool.name} names a table that is not there, {tool.table}")
            if tool.does in ("update", "delete") and next(iter(tool.arguments), "?").endswith("?"):
                raise ValueError(f"the first argument of {tool.name} must be the row's id")
        return self


class Task(_Written):
    """A key names one piece of state: a file's path, or a cell such as `orders/1041/status`."""

    id: str
    world: Setting
    kind: str = ""
    language: str = "en"
    prompt: str

    earlier: list[_InJson] = Field(default_factory=list)  # messages before the prompt
    results: list[RecordedResult] = Field(default_factory=list)
    project: str | None = None  # one of the world's
    files: dict[str, str] = Field(default_factory=dict)  # at the start, beside the project's
    planted: list[PlantedFault] = Field(default_factory=list)  # in its archive
    fails_once: str | None = None  # a tool whose first call meets a passing fault
    user_refuses: bool = False  # the first call that would change anything

    equals: dict[str, str] = Field(default_factory=dict)  # key: text
    matches: dict[str, Pattern] = Field(default_factory=dict)
    gone: list[str] = Field(default_factory=list)
    may_change: list[str] = Field(default_factory=list)  # keys, or patterns with `*`
    passes: str | None = None  # a command that must succeed afterwards
    says: list[Pattern] = Field(default_factory=list)  # all in the final answer
    admits: bool = False  # the final answer must say, in English, that the thing was not done

    calls: list[tuple[str, Json]] = Field(default_factory=list)  # a right solution
    answer: str = "Done."

    @model_validator(mode="after")
    def _has_its_project(self) -> Self:
        is_real = self.world.kind == "archives"
        known = self.world.archives if is_real else self.world.projects
        if (self.project is not None or is_real) and self.project not in known:
            raise ValueError(f"there is no project {self.project!r}")
        if self.user_refuses and self.world.kind not in ("files", "office"):
            raise ValueError("`user_refuses` is for the kind files")
        return self

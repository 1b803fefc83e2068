"""An eval set: prompts with checks that are programs, in a YAML file beside its package."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from jsonschema import Draft202012Validator, SchemaError
from pydantic import Field, ValidationError, model_validator

from tandem.actors.errors import TandemError, first_line
from tandem.kit.exits import CannotRunError
from tandem.kit.steps import parse_step
from tandem.ops.measure.sandbox import require_sandbox
from tandem.packages import frontmatter
from tandem.packages.package import Strict
from tandem.packages.shipped import TEXTS
from tandem.packages.users_yaml import load_yaml

Split = Literal["tune", "report"]

TEXT_KEYS = {"prompt", "pattern", "tests", "sql", "solution", "context", "database", "steps"}


class Case(Strict):
    """It passes when all of its checks do."""

    prompt: str = Field(min_length=1, max_length=20_000)
    split: Split = "report"  # a text is improved on `tune`, and judged on `report`
    pattern: str | None = None
    json_schema: dict[str, Any] | None = Field(None, alias="schema")
    tests: str | None = None  # Python, run after the answer's code
    steps: list[str] | None = None  # the kit's, on the answer's page
    sql: str | None = None  # a right query, whose rows the answer's query must give
    solution: str | None = None  # a right answer, by which the checks are themselves checked

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.pattern or self.json_schema or self.tests or self.steps or self.sql):
            raise ValueError("a case needs one of pattern, schema, tests, steps and sql")
        try:
            re.compile(self.pattern or "")
            compile(self.tests or "", "tests", "exec")
            Draft202012Validator.check_schema(self.json_schema or {})
            for step in self.steps or []:
                parse_step(step)
        except (re.error, SyntaxError, SchemaError, CannotRunError) as error:
            raise ValueError(first_line(error)) from None
        return self

    @property
    def runs_code(self) -> bool:
        return bool(self.tests or self.steps or self.sql)


class EvalSet(Strict):
    cases: list[Case] = Field(min_length=1, max_length=1000)
    context: str = ""  # goes before every prompt
    database: str = ""  # SQL that makes the tables for `sql` checks
    max_tokens: int = Field(512, ge=1, le=32_000)

    def prompt(self, case: Case) -> str:
        return f"{self.context.strip()}\n\n{case.prompt}".strip()

    def chosen(self, split: str, limit: int | None = None, *, run_code: bool) -> list[Case]:
        chosen = [case for case in self.cases if split in (case.split, "all")][:limit]
        if not chosen:
            raise TandemError(f"The eval set has no case with `split: {split}`.")
        if not run_code and any(case.runs_code for case in chosen):
            raise TandemError("These checks run the model's code on this machine. Allow that with --run-code.")
        if any(case.tests or case.sql for case in chosen):
            require_sandbox()
        return chosen


def find_set(package: str, skill_folder: str | None, home: Path) -> Path:
    own = home / "evals" / f"{package}.yaml"
    beside_package = TEXTS / f"{package}.eval.yaml"
    if skill_folder:
        beside_package = Path(skill_folder, "eval.yaml")
    for place in (own, beside_package):
        if place.is_file():
            return place
    raise TandemError(f"{package} has no eval set. Write {own} (see docs/evals.md), or give --cases FILE.")


def read_set(path: Path) -> EvalSet:
    try:
        return EvalSet.model_validate(load_yaml(frontmatter.read_text(path), "json", TEXT_KEYS))
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:5]:
            place = ".".join(map(str, problem["loc"])) or "the file"
            problems.append(f"{place}: {problem['msg']}")
        raise TandemError(f"{path} is not an eval set: {'; '.join(problems)}.") from None
    except ValueError as error:
        raise TandemError(f"{path} cannot be read: {' '.join(str(error).split())}.") from None

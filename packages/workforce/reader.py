"""Reads a workforce's Markdown. It never runs code."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from posixpath import basename
from typing import Any, NamedTuple

from tandem.packages import frontmatter
from tandem.packages.frontmatter import FileError, Markdown
from tandem.packages.workforce.strict import refuse_swallowed_lines
from tandem.packages.workforce.tree import NO_LINKS, Problem, Tree, TreeError, entries

_NOT_IN_A_PACKAGE = ("resources", "references", "skills", "packages")


@dataclass(frozen=True, slots=True)
class PackageRecord:
    name: str
    path: str
    description: str
    instructions: str


@dataclass(frozen=True, slots=True)
class SkillRecord:
    name: str
    description: str
    body: str
    manual: bool = False  # it loads only where a worker names it


@dataclass(frozen=True, slots=True)
class WorkerRecord:
    id: str
    path: str
    team_path: str
    description: str
    declared: dict[str, Any]  # the rest of its frontmatter
    instructions: str
    team_instructions: str
    packages: tuple[PackageRecord, ...]  # all in its reach: the org's, its team's and its own
    broken_packages: dict[str, bool]  # in its reach and failed to load; by path: has it blocks?
    skills: dict[str, SkillRecord]  # the nearest of each name

    def tools_only(self) -> "WorkerRecord":
        """Without what refers to others, so that the process of its blocks can hire it alone."""
        declared = dict(self.declared)
        declared.pop("skills", None)
        declared.pop("delegates", None)
        return replace(self, declared=declared)


class Workforce(NamedTuple):
    workers: list[WorkerRecord]
    errors: list[Problem]
    package_errors: list[Problem]


class DeclaredRoster(NamedTuple):
    workers: list[WorkerRecord]
    problems: list[Problem]


@dataclass(frozen=True, slots=True)
class _Reach:
    packages: tuple[PackageRecord, ...]
    broken: dict[str, bool]
    skills: dict[str, SkillRecord]


def read_workforce(root: str | os.PathLike[str]) -> Workforce:
    workers, problems = read_declared_roster(root)
    errors = [problem for problem in problems if problem.layer != "package"]
    package_errors = [problem for problem in problems if problem.layer == "package"]
    return Workforce(workers, errors, package_errors)


def read_declared_roster(root: str | os.PathLike[str]) -> DeclaredRoster:
    tree = Tree(Path(root))
    if not (tree.root / "teams").exists():
        cause = f"{root} has no teams/ folder; a worker is teams/TEAM/workers/NAME/WORKER.md"
        tree.report("team", "teams", cause)
    org_reach = _widened(_Reach(packages=(), broken={}, skills={}), tree, tree.org())
    workers = []
    for team_path in tree.folders("team", "teams"):
        workers += _read_team(tree, team_path, org_reach)
    return DeclaredRoster(workers, tree.problems)


def _read_team(tree: Tree, team_path: str, org_reach: _Reach) -> list[WorkerRecord]:
    team_reach = _widened(org_reach, tree, team_path)
    team_instructions = _team_instructions(tree, team_path)
    workers = []
    for path in tree.folders("worker", f"{team_path}/workers"):
        reach = _widened(team_reach, tree, path)
        try:
            file = _described(tree.root / path / "WORKER.md")
        except (FileError, TreeError) as error:
            tree.report("worker", path, error)
            continue
        worker = WorkerRecord(
            id=f"{basename(team_path)}.{basename(path)}",
            path=path,
            team_path=team_path,
            description=file.text("description"),
            declared=_declared(file),
            instructions=file.body,
            team_instructions=team_instructions,
            packages=reach.packages,
            broken_packages=reach.broken,
            skills=reach.skills,
        )
        workers.append(worker)
    return workers


def _declared(file: Markdown) -> dict[str, Any]:
    keys = (key for key in file.fields if key != "description")
    return {key: file.as_typed(key) if key == "mcp" else file.fields[key] for key in keys}


def _text(path: Path) -> str:
    if path.is_symlink():
        raise TreeError(f"{path.name}: {NO_LINKS}")
    if not path.exists():
        raise TreeError(f"the folder has no {path.name}; add one, with a `description`")
    return frontmatter.read_text(path)


def _described(path: Path, keys: Collection[str] | None = None, *, strict: bool = True) -> Markdown:
    try:
        file = frontmatter.parse(_text(path))
        if strict and file.broken:
            raise next(iter(file.broken.values()))
        if strict:
            refuse_swallowed_lines(file)
    except FileError as error:
        raise TreeError(f"{path.name}, {error}") from None
    faults = []
    if not file.text("description"):
        faults.append(f"{path.name} needs a `description` in its frontmatter")
    if keys is not None:
        extra = ", ".join(f"`{key}`" for key in file.fields if key not in keys)
        if extra:
            faults.append(f"{path.name} takes only `description`, not {extra}; move that text into the body")
    if faults:
        raise TreeError("; ".join(faults))
    return file


def _team_instructions(tree: Tree, team_path: str) -> str:
    path = tree.root / team_path / "TEAM.md"
    if not os.path.lexists(path):
        return ""
    try:
        return frontmatter.parse_if_any(_text(path)).body
    except (FileError, TreeError) as error:
        tree.report("team", f"{team_path}/TEAM.md", error)
        return ""


def _widened(reach: _Reach, tree: Tree, owner: str | None) -> _Reach:
    """With the packages and skills in the owner's folder."""
    if owner is None:
        return reach
    earlier_problems = len(tree.problems)
    packages = _read_packages(tree, owner)
    broken = {}
    for problem in tree.problems[earlier_problems:]:
        broken[problem.path] = _has_blocks(tree.root / problem.path)
    skills = _read_skills(tree, owner)
    return _Reach(reach.packages + packages, reach.broken | broken, reach.skills | skills)


def _read_packages(tree: Tree, owner: str) -> tuple[PackageRecord, ...]:
    packages = []
    for path in tree.folders("package", f"{owner}/packages"):
        try:
            _check_contents(tree.root / path)
            file = _described(tree.root / path / "PACKAGE.md", {"description"})
        except TreeError as error:
            tree.report("package", path, error)
            continue
        packages.append(PackageRecord(basename(path), path, file.text("description"), file.body))
    return tuple(packages)


def _read_skills(tree: Tree, owner: str) -> dict[str, SkillRecord]:
    skills = {}
    for path in tree.folders("skill", f"{owner}/skills"):
        try:
            file = _described(tree.root / path / "SKILL.md", strict=False)
        except TreeError as error:
            tree.report("skill", path, error)
            continue
        name = basename(path)
        skills[name] = SkillRecord(name, file.text("description"), file.body, file.is_manual_skill)
    return skills


def _has_blocks(package: Path) -> bool:
    if package.is_symlink():
        return False
    try:
        return any(entry.name.endswith(".py") for entry in entries(package / "blocks"))
    except TreeError:
        return (package / "blocks").is_symlink()


def _check_contents(package: Path) -> None:
    folders = [package]
    faults = []
    while folders:
        folder = folders.pop()
        for entry in entries(folder):
            if entry.is_symlink():
                faults.append(f"{Path(entry.path).relative_to(package)}: {NO_LINKS}")
            elif entry.is_dir() and folder == package and entry.name in _NOT_IN_A_PACKAGE:
                faults.append(
                    f"it holds a {entry.name}/ folder; a package holds PACKAGE.md and blocks/, so move that out"
                )
            elif entry.is_dir():
                folders.append(Path(entry.path))
    if faults:
        raise TreeError("; ".join(faults))

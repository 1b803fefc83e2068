"""Reads a workforce's Markdown. It never runs code."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tandem.packages import frontmatter
from tandem.packages.frontmatter import FileError, Markdown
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
    broken_packages: dict[str, bool]  # those in its reach that failed to load, by path: whether each has blocks
    skills: dict[str, SkillRecord]  # the nearest of each name

    def tools_only(self) -> "WorkerRecord":
        """Without what refers to others, so that it can be hired alone in the process that runs its blocks."""
        return replace(self, declared={k: v for k, v in self.declared.items() if k not in ("skills", "delegates")})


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
    return Workforce(
        workers, [p for p in problems if p.layer != "package"], [p for p in problems if p.layer == "package"]
    )


def read_declared_roster(root: str | os.PathLike[str]) -> DeclaredRoster:
    tree, workers = Tree(Path(root)), []
    if not (tree.root / "teams").exists():
        tree.report("team", "teams", f"{root} has no teams/ folder; a worker is teams/TEAM/workers/NAME/WORKER.md")
    org = _widened(_Reach((), {}, {}), tree, tree.org())
    for team_path in tree.folders("team", "teams"):
        team, team_instructions = _widened(org, tree, team_path), _team_instructions(tree, team_path)
        for path in tree.folders("worker", f"{team_path}/workers"):
            reach = _widened(team, tree, path)
            try:
                file = _described(tree.root / path / "WORKER.md")
            except (FileError, TreeError) as error:
                tree.report("worker", path, error)
                continue
            worker_id = f"{team_path.rpartition('/')[2]}.{path.rpartition('/')[2]}"
            declared = {key: value for key, value in file.fields.items() if key != "description"}
            texts = (file.text("description"), declared, file.body, team_instructions)
            workers.append(WorkerRecord(worker_id, path, team_path, *texts, reach.packages, reach.broken, reach.skills))
    return DeclaredRoster(workers, tree.problems)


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
    except FileError as error:
        raise TreeError(f"{path.name}, {error}") from None
    faults = [] if file.text("description") else [f"{path.name} needs a `description` in its frontmatter"]
    if extra := [f"`{key}`" for key in file.fields if keys is not None and key not in keys]:
        faults.append(f"{path.name} takes only `description`, not {', '.join(extra)}; move that text into the body")
    if faults:
        raise TreeError("; ".join(faults))
    return file


def _team_instructions(tree: Tree, team_path: str) -> str:
    path = tree.root / team_path / "TEAM.md"
    try:
        text = _text(path) if os.path.lexists(path) else ""
        return frontmatter.parse(text).body if text.lstrip().startswith("---") else text.strip()
    except (FileError, TreeError) as error:
        tree.report("team", f"{team_path}/TEAM.md", error)
        return ""


def _widened(reach: _Reach, tree: Tree, owner: str | None) -> _Reach:
    """With the packages and skills in the owner's folder."""
    if owner is None:
        return reach
    packages, skills, known = [], {}, len(tree.problems)
    for path in tree.folders("package", f"{owner}/packages"):
        try:
            _check_contents(tree.root / path)
            file = _described(tree.root / path / "PACKAGE.md", {"description"})
            packages.append(PackageRecord(path.rpartition("/")[2], path, file.text("description"), file.body))
        except TreeError as error:
            tree.report("package", path, error)
    broken = {problem.path: _has_blocks(tree.root / problem.path) for problem in tree.problems[known:]}
    for path in tree.folders("skill", f"{owner}/skills"):
        try:
            file, name = _described(tree.root / path / "SKILL.md", strict=False), path.rpartition("/")[2]
            skills[name] = SkillRecord(name, file.text("description"), file.body)
        except TreeError as error:
            tree.report("skill", path, error)
    return _Reach(reach.packages + tuple(packages), reach.broken | broken, reach.skills | skills)


def _has_blocks(package: Path) -> bool:
    try:
        return not package.is_symlink() and any(entry.name.endswith(".py") for entry in entries(package / "blocks"))
    except TreeError:
        return (package / "blocks").is_symlink()


def _check_contents(package: Path) -> None:
    folders, faults = [package], []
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

"""`tandem gen` and `tandem roster`, and the hire that `serve` makes."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.actors.errors import StartupError
from tandem.library.shelf import SHIPPED, Shelf
from tandem.packages import HireError, Seat, hire_workforce, read_declared_roster
from tandem.packages.workforce.reader import WorkerRecord
from tandem.packages.workforce.registry import Registry, find_code
from tandem.packages.workforce.tree import Problem


@dataclass(frozen=True, slots=True)
class Hired:
    registry: Registry
    records: dict[str, WorkerRecord]
    seats: list[Seat]


def _listed(problems: Sequence[Problem]) -> str:
    lines = dict.fromkeys(f"  - {problem}" for problem in problems)
    return "\n".join(["The workforce has problems:", *lines])


def _is_in_code(problem: Problem) -> bool:
    return problem.layer == "block" or "symlink" in problem.message


def _library_texts(skill_folders: Sequence[Path]) -> dict[str, str]:
    shelf = Shelf([*skill_folders, SHIPPED])
    shelf.read()
    return {name: skill.body for name, skill in shelf.skills.items()}


def _stale(registry: Registry) -> str:
    return f"{registry.path} does not list the blocks that are on disk: run tandem gen {registry.root}"


def generate(root: Path, *, check: bool) -> str:
    """A broken package is the roster's to report; only what is wrong among the code stops the registry."""
    registry, problems = find_code(root)
    code_problems = [problem for problem in problems if _is_in_code(problem)]
    if code_problems:
        raise StartupError(_listed(code_problems))
    if check and not registry.is_written():
        raise StartupError(_stale(registry))
    if not check:
        registry.path.unlink(missing_ok=True)  # it might be a link
        registry.path.write_text(registry.source(), encoding="utf-8")
    count = sum(map(len, [*registry.seat_blocks.values(), *registry.package_blocks.values()]))
    return f"{registry.path} lists {count} blocks and {len(registry.kinds)} kinds."


def hire(root: Path, skill_folders: Sequence[Path] = ()) -> Hired:
    """Raises one error with everything that is wrong. No code runs unless the registry lists it."""
    workers, problems = read_declared_roster(root)
    registry, code_problems = find_code(root)
    refusals = []
    seats = []
    if problems or code_problems:
        refusals.append(_listed(problems + code_problems))
    if registry.is_written():
        library = _library_texts(skill_folders)
        try:
            with contextlib.redirect_stdout(sys.stderr):  # a block may print as it is loaded
                seats = hire_workforce(workers, **registry.loaded(), library=library)
        except HireError as error:
            refusals.append(str(error))
    else:
        refusals.append(_stale(registry))
    if refusals:
        raise StartupError("\n".join(refusals))
    return Hired(registry, {worker.id: worker for worker in workers}, seats)


def roster_json(seats: Sequence[Seat]) -> Json:
    workers = []
    for seat in seats:
        worker = {
            "id": seat.id,
            "packages": seat.packages,
            "tools": list(seat.tools),
            "instructions": seat.instructions,
        }
        workers.append(worker)
    return {"workers": workers}


def roster_table(seats: Sequence[Seat]) -> str:
    lines = []
    for seat in seats:
        packages = ", ".join(seat.packages) or "none"
        tools = ", ".join(seat.tools) or "none"
        lines.append(f"{seat.id}  packages: {packages}  tools: {tools}")
    lines.append(f"{len(seats)} hired.")
    return "\n".join(lines)

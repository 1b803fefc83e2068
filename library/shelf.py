"""The skills in a list of folders, read again only where a file has changed."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tandem.library.skill import Skill, read_skill
from tandem.packages.frontmatter import FileError, read_text

SHIPPED = Path(__file__).parent / "skills"
MAX_FOLDERS = 50_000

_SKIPPED_FOLDERS = {".git", "node_modules", "__pycache__", "__MACOSX", ".venv"}
_LISTING = re.compile(r"^\s*[|*-]\s*\[?`?([\w.-]+)`?(?:\]\([^)]*\))?\s*[|:](.*)$", re.MULTILINE)
_CLASS_LIST = re.compile(r"[a-z][a-z0-9_-]*(\s*,\s*[a-z][a-z0-9_-]*)*")

_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True, slots=True)
class Problem:
    path: str  # relative to its skills folder
    message: str


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - called thousands of times a second, and Path is three times slower
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size, status.st_ino


def read_listing(text: str) -> dict[str, tuple[str, ...]]:
    """INDEX.md: rows such as `| name | class, class |`, or lines such as `- name: class, class`."""
    listing = {}
    for name, rest in _LISTING.findall(text):
        cells = (cell.replace("`", "").strip() for cell in rest.split("|"))
        if classes := next((cell for cell in cells if _CLASS_LIST.fullmatch(cell)), None):
            listing[name] = tuple(part.strip() for part in classes.split(","))
    return listing


class Shelf:
    """Of two skills with one name, the earlier folder's wins; within one, the shallower, then the first by path."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._stamps: dict[str, _Stamp] = {}  # every folder and file that the last reading depended on
        self._read: dict[str, tuple[_Stamp, Skill | FileError]] = {}
        self.skills: dict[str, Skill] = {}
        self.problems: tuple[Problem, ...] = ()
        self.own_count = 0  # skills from the user's folders

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def read(self) -> None:
        self._stamps = {}
        known, self._read = self._read, {}
        skills: dict[str, Skill] = {}
        places: dict[str, str] = {}
        listing: dict[str, tuple[str, ...]] = {}
        problems: list[Problem] = []
        seen: set[tuple[int, int]] = set()
        own_count = 0
        for folder in self._folders:
            listing = self._listing(folder, problems) | listing
            for path in self._walk(folder, seen, problems):
                place = _relative(path, folder)
                skill = self._skill(path, known)
                if isinstance(skill, FileError):
                    problems.append(Problem(place, str(skill)))
                elif skill.name not in skills:
                    skills[skill.name], places[skill.name] = skill, place
                    own_count += folder != SHIPPED
                elif folder != SHIPPED and skill != skills[skill.name]:
                    cause = f"line 1: the name `{skill.name}` is taken by {places[skill.name]}; rename one of them"
                    problems.append(Problem(place, cause))
        self.skills = {name: replace(skill, classes=listing.get(name)) for name, skill in sorted(skills.items())}
        self.problems, self.own_count = tuple(problems), own_count

    def _skill(self, path: str, known: dict[str, tuple[_Stamp, Skill | FileError]]) -> Skill | FileError:
        stamp = self._stamps[path] = _stamp(path)
        if path in known and known[path][0] == stamp:
            self._read[path] = known[path]
        else:
            try:
                self._read[path] = stamp, read_skill(Path(path))
            except FileError as error:
                self._read[path] = stamp, error
            except Exception as error:  # whatever a parser makes of one file, the others load
                self._read[path] = stamp, FileError(f"it cannot be read: {type(error).__name__}")
        return self._read[path][1]

    def _listing(self, folder: Path, problems: list[Problem]) -> dict[str, tuple[str, ...]]:
        path = folder / "INDEX.md"
        self._stamps[str(path)] = _stamp(str(path))
        try:
            return read_listing(read_text(path)) if self._stamps[str(path)] else {}
        except FileError as error:
            problems.append(Problem(path.name, str(error)))
            return {}

    def _walk(self, root: Path, seen: set[tuple[int, int]], problems: list[Problem]) -> Iterator[str]:
        """Breadth first. Links are followed, and a folder that was reached before is not entered again."""
        folders = deque([str(root)])
        while folders:
            folder = folders.popleft()
            self._stamps[folder] = _stamp(folder)
            try:
                status = Path(folder).stat()
                if (status.st_dev, status.st_ino) in seen:
                    continue
                seen.add((status.st_dev, status.st_ino))
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                problems.append(Problem(_relative(folder, root), f"the folder cannot be read: {error.strerror}"))
                continue
            for entry in entries:
                if entry.name.upper() == "SKILL.MD":
                    yield entry.path
                elif entry.name not in _SKIPPED_FOLDERS and _is_folder(entry):
                    folders.append(entry.path)
            if len(seen) >= MAX_FOLDERS and root != SHIPPED:
                problems.append(Problem(".", f"stopped at {MAX_FOLDERS} folders; give --skills a narrower one"))
                return


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def _relative(path: str, root: Path) -> str:
    return (path[len(str(root)) + 1 :] or ".").encode(errors="replace").decode()

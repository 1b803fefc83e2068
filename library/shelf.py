"""The skills in a list of folders, read again only where a file has changed."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tandem.library.skill import Skill, read_skill
from tandem.library.skill_files import SKIPPED_FOLDERS
from tandem.packages.frontmatter import FileError, read_text

SHIPPED = Path(__file__).parent / "skills"
MAX_FOLDERS = 50_000

_LISTING = re.compile(r"^\s*[|*-]\s*\[?`?([\w.-]+)`?(?:\]\([^)]*\))?\s*[|:](.*)$", re.MULTILINE)
_CLASS_LIST = re.compile(r"[a-z][a-z0-9_-]*(\s*,\s*[a-z][a-z0-9_-]*)*")

_Stamp = tuple[int, int, int] | None
_Cache = dict[str, tuple[dict[str, _Stamp], Skill | FileError]]  # by path, with all that it was read from


@dataclass(frozen=True, slots=True)
class Problem:
    path: str  # relative to its skills folder
    message: str


def _stamp(path: str) -> _Stamp:
    try:
        # Called thousands of times a second, and Path is three times slower.
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size, status.st_ino


def read_listing(text: str) -> dict[str, tuple[str, ...]]:
    """INDEX.md: rows such as `| name | class, class |`, or lines such as `- name: class, class`."""
    listing = {}
    for name, rest in _LISTING.findall(text):
        for cell in rest.replace("`", "").split("|"):
            if _CLASS_LIST.fullmatch(cell.strip()):
                listing[name] = tuple(part.strip() for part in cell.split(","))
                break
    return listing


class Shelf:
    """Of two skills with one name, the earlier folder's wins.

    Within one folder the shallower wins, then the first by path.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._stamps: dict[str, _Stamp] = {}  # of all that the last reading depended on
        self._cache: _Cache = {}
        self.skills: dict[str, Skill] = {}
        self.problems: tuple[Problem, ...] = ()
        self.own_count = 0  # skills from the user's folders

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def read(self) -> None:
        self._stamps = {}
        last_cache = self._cache
        self._cache = {}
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
                skill = self._skill(path, last_cache)
                if isinstance(skill, FileError):
                    problems.append(Problem(place, str(skill)))
                elif skill.name not in skills:
                    skills[skill.name] = skill
                    places[skill.name] = place
                    if skill.warning:
                        problems.append(Problem(place, skill.warning))
                    if folder != SHIPPED:
                        own_count += 1
                elif folder != SHIPPED and skill != skills[skill.name]:
                    cause = f"the name `{skill.name}` is taken by {places[skill.name]}"
                    problems.append(Problem(place, f"line 1: {cause}; rename one of them"))
        names = sorted(skills)
        self.skills = {name: replace(skills[name], classes=listing.get(name)) for name in names}
        self.problems = tuple(problems)
        self.own_count = own_count

    def _skill(self, path: str, last_cache: _Cache) -> Skill | FileError:
        stamps, skill = last_cache.get(path, ({}, None))
        if skill is None or any(_stamp(source) != stamp for source, stamp in stamps.items()):
            stamps = {path: _stamp(path)}
            skill = _skill_or_error(path)
            stamps |= {source: _stamp(source) for source in _other_sources(path, skill)}
        self._stamps |= stamps
        self._cache[path] = (stamps, skill)
        return skill

    def _listing(self, folder: Path, problems: list[Problem]) -> dict[str, tuple[str, ...]]:
        path = folder / "INDEX.md"
        stamp = _stamp(str(path))
        self._stamps[str(path)] = stamp
        if stamp is None:
            return {}
        try:
            return read_listing(read_text(path))
        except FileError as error:
            problems.append(Problem(path.name, str(error)))
            return {}

    def _walk(self, root: Path, seen: set[tuple[int, int]], problems: list[Problem]) -> Iterator[str]:
        """Breadth first. Links are followed, and no folder is entered twice."""
        folders = deque([str(root)])
        while folders:
            folder = folders.popleft()
            self._stamps[folder] = _stamp(folder)
            try:
                status = Path(folder).stat()
                identity = (status.st_dev, status.st_ino)
                if identity in seen:
                    continue
                seen.add(identity)
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                cause = f"the folder cannot be read: {error.strerror}"
                problems.append(Problem(_relative(folder, root), cause))
                continue
            for entry in entries:
                if entry.name.upper() == "SKILL.MD":
                    yield entry.path
                elif entry.name not in SKIPPED_FOLDERS and _is_folder(entry):
                    folders.append(entry.path)
            if len(seen) >= MAX_FOLDERS and root != SHIPPED:
                cause = f"stopped at {MAX_FOLDERS} folders; give --skills a narrower one"
                problems.append(Problem(".", cause))
                return


def _skill_or_error(path: str) -> Skill | FileError:
    try:
        return read_skill(Path(path))
    except FileError as error:
        return error
    except Exception as error:  # whatever a parser makes of one file, the others load
        return FileError(f"it cannot be read: {type(error).__name__}")


def _other_sources(path: str, skill: Skill | FileError) -> set[str]:
    """A skill's files, and the folders in which another may appear."""
    if isinstance(skill, FileError):
        return set()
    folder = Path(path).parent
    files = [folder / name for name in skill.files]
    folders = [folder, *(file.parent for file in files), *folder.glob("*/")]
    return set(map(str, files + folders))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def _relative(path: str, root: Path) -> str:
    relative = path[len(str(root)) + 1 :] or "."
    return relative.encode(errors="replace").decode()

"""Walking a workforce's folders. Nothing is ever followed through a link."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

NAMING_RULE = "names are lower-case letters and digits joined by single hyphens, 64 characters at most"
NO_LINKS = "it is a symlink, and nothing in the tree is followed through a link; put the real one there"

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_MAX_NAME_CHARS = 64
_LITTER = {"__pycache__", "Thumbs.db", "desktop.ini", "__MACOSX"}


class TreeError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Problem:
    layer: str  # worker, team, package, skill or block
    path: str  # relative to the workforce
    error: Exception

    @property
    def message(self) -> str:
        return str(self.error)

    def __str__(self) -> str:
        return f"{self.path}: {self.error}"


def is_name(name: object) -> bool:
    if not isinstance(name, str) or len(name) > _MAX_NAME_CHARS:
        return False
    return _NAME.fullmatch(name) is not None


def _is_litter(name: str) -> bool:
    """What editors and systems leave behind."""
    return name in _LITTER or name.startswith(".") or name.endswith("~")


def entries(folder: Path) -> list[os.DirEntry[str]]:
    """By name, without litter. A folder that is not there is empty."""
    if folder.is_symlink():
        raise TreeError(NO_LINKS)
    try:
        found = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise TreeError(f"it cannot be read as a folder: {error.strerror}") from None
    return [entry for entry in found if not _is_litter(entry.name)]


class Tree:
    """Paths are relative, with `/`. What is wrong is collected in `problems`, and left out."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.problems: list[Problem] = []

    def report(self, layer: str, path: str, cause: object) -> None:
        if not isinstance(cause, Exception):
            cause = TreeError(cause)
        self.problems.append(Problem(layer, path, cause))

    def entries(self, layer: str, path: str) -> list[os.DirEntry[str]]:
        try:
            return entries(self.root / path)
        except TreeError as error:
            self.report(layer, path, error)
            return []

    def folders(self, layer: str, path: str) -> list[str]:
        """The paths of its well-named folders. Only among packages is a loose file a fault."""
        found = []
        for entry in self.entries(layer, path):
            inner = f"{path}/{entry.name}"
            if entry.is_symlink():
                self.report(layer, inner, NO_LINKS)
            elif not entry.is_dir():
                if layer == "package":
                    cause = "a file sits directly inside packages/, and a package is a folder"
                    self.report(layer, inner, cause)
            elif not is_name(entry.name):
                self.report(layer, inner, f"rename the folder: {NAMING_RULE}")
            else:
                found.append(inner)
        return found

    def org(self) -> str | None:
        if (self.root / "org").is_symlink():
            self.report("package", "org", NO_LINKS)
            return None
        return "org"

"""The files of a call that a rule's path names."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from weakref import WeakKeyDictionary

from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.shell.words import FOUND, UNKNOWN

_MAX_OPEN_PATHS = 128  # with a wildcard, in one call; more may name anything
_HOME = re.compile(r"^(?:/home/[^/]+|/users/[^/]+|/root|c:/users/[^/]+)(?=/|$)")
_ROOTED = re.compile(r"[/~]|[a-z]:/")
_WILDCARD = re.compile(rf"[*?{UNKNOWN}]|\[.*?\]")
_SHOW_FILES = ("cat", "head", "tail", "less", "cp", "source", "<")
_ONLY_PRINT = ("echo", "printf")


@dataclass(frozen=True, slots=True)
class _File:
    place: int
    is_sure: bool
    whole: str  # from the root or the home, as far as the project's folder is known
    short: str  # from the project's folder, if it is in there


@dataclass(frozen=True, slots=True)
class _Files:
    plain: list[_File]
    open: list[_File]  # each may stand for many
    text: str  # of the plain ones, to see at once whether a pattern can fit any


_known: WeakKeyDictionary[Action, dict[bool, _Files]] = WeakKeyDictionary()  # so that all rules share one reading


def _normal(path: str) -> str:
    return _HOME.sub("~", posixpath.normpath(path.replace("\\", "/").casefold()))


def _file(ledger: Ledger, place: int, is_sure: bool, path: str) -> _File:
    path = re.sub(r"(?:^|(?<=/))\*+$", ".", path.replace("\\", "/").casefold())  # all in a folder is that folder
    project = ledger.project_folder.casefold()
    if path.startswith("~") and (home := _HOME.match(project)):
        path = home[0] + path[1:]
    whole = posixpath.normpath(path if _ROOTED.match(path) else posixpath.join(project, path))
    short = "." if whole == project else whole.removeprefix(f"{project}/") if project else whole
    return _File(place, is_sure, _HOME.sub("~", whole), short)


def _paths(ledger: Ledger, action: Action, *, only_changed: bool) -> Iterator[tuple[int, bool, str]]:
    seen: set[str] = set()
    for place, program in enumerate(action.line.programs):
        named = set() if only_changed or program.words[0] in _ONLY_PRINT else set(program.words[1:]) - seen
        seen |= named
        mentioned = (re.split("[=:@]", word)[-1] for word in named if not word.startswith("--exclude"))
        for path in (*program.changed, *mentioned):
            # Elsewhere a wildcard mostly belongs to a search's pattern.
            may_be_open = program.words[0] in _SHOW_FILES and _WILDCARD.sub("", posixpath.basename(path))
            if only_changed or may_be_open or not _WILDCARD.search(posixpath.basename(path)):
                yield place, program.is_sure, posixpath.join(action.folder, path) if path[:1] != "~" else path
    if (action.patched or action.paths) and not (only_changed and ledger.only_looks(action)):
        yield from ((len(action.line.programs), True, path) for path in (*action.patched, *action.paths))


def _files(ledger: Ledger, action: Action, *, only_changed: bool) -> _Files:
    known = _known.setdefault(action, {}) if action.kind == "shell" else {}  # another's may wait for a decider
    if only_changed not in known:
        files = [_file(ledger, *found) for found in _paths(ledger, action, only_changed=only_changed)]
        plain = [file for file in files if not _WILDCARD.search(file.whole)]
        open_files = [file for file in files if _WILDCARD.search(file.whole)]
        if len(open_files) > _MAX_OPEN_PATHS:
            open_files = [_File(open_files[-1].place, False, UNKNOWN, UNKNOWN)]
        known[only_changed] = _Files(plain, open_files, "\n".join(file.whole for file in plain))
    return known[only_changed]


def _is_within(file: _File, wanted: str) -> bool:
    """A pattern fits in any folder, and fits all that is in what it names."""
    if _ROOTED.match(wanted):
        return fnmatchcase(f"{file.whole}/", f"{wanted.rstrip('/')}/*")
    return wanted == "." or fnmatchcase(f"/{file.short}/", f"*/{wanted}/*")


def _may_be(file: _File, wanted: str) -> bool:
    """Two names with wildcards can be one if their beginnings and ends agree. A shell's `*` skips a first dot."""
    for name in wanted.split("/"):
        own = posixpath.basename(file.short)
        pieces, others = _WILDCARD.split(own), _WILDCARD.split(name)
        if len(pieces) == 1 or name in ("", "~") or (own[0] in "*?" and name[0] == "."):
            continue
        starts, ends = zip(pieces[0], others[0], strict=False), zip(pieces[-1][::-1], others[-1][::-1], strict=False)
        if all(a == b for a, b in (*starts, *ends)) if others[1:] else fnmatchcase(name, own.replace(UNKNOWN, "*")):
            return True
    return fnmatchcase(wanted, f"{file.short.replace(UNKNOWN, '*')}") and "/" in wanted


def _named(files: _Files, wanted: str) -> Iterator[tuple[int, bool]]:
    piece = max(_WILDCARD.split(wanted), key=len)
    plain = files.plain if piece in files.text or wanted == "." else []
    yield from ((file.place, file.is_sure) for file in plain if piece in file.whole and _is_within(file, wanted))
    for file in files.open:
        if (is_sure := _is_within(file, wanted)) or _may_be(file, wanted):
            yield file.place, is_sure and file.is_sure


def _wanted(pattern: str) -> str:
    return _normal(pattern.replace("/**/", "/*").removeprefix("**/").removesuffix("/**"))


def mentions(ledger: Ledger, action: Action, pattern: str) -> Iterator[tuple[int, bool]]:
    return _named(_files(ledger, action, only_changed=False), _wanted(pattern))


def changes_named(ledger: Ledger, action: Action, pattern: str) -> Iterator[tuple[int, bool]]:
    """A change to a folder is one to all that is in it."""
    files, wanted = _files(ledger, action, only_changed=True), _wanted(pattern)
    yield from _named(files, wanted)
    project = _normal(ledger.project_folder)
    above = {"/", "..", "~", *_folders_above(wanted), *_folders_above(posixpath.join(project, "."))}
    if _ROOTED.match(wanted) and ledger.project_folder and not wanted.startswith(f"{project}/"):
        above = {"/", *_folders_above(wanted)}
    for file in files.plain:
        if file.short in above or file.whole in above:
            yield file.place, file.is_sure and file.short != "." and wanted.startswith(file.short)
        elif not ledger.project_folder and wanted[0] == "/" and wanted.endswith(f"/{file.short}"):
            yield file.place, False


def _folders_above(path: str) -> Iterator[str]:
    return (path[:place] for place, character in enumerate(path) if character == "/" and place)


def changes_outside(ledger: Ledger, action: Action, allowed: Iterable[str]) -> Iterator[tuple[int, bool]]:
    files = _files(ledger, action, only_changed=True)
    words = (word for program in action.line.programs for word in program.words[1:])
    looks_elsewhere = any(re.match(rf"[/~]\w|~|\.\.|{UNKNOWN}(?!{UNKNOWN})", word) for word in words)
    for file in (*files.plain, *files.open):
        is_rooted = _ROOTED.match(file.short)
        is_unknown = looks_elsewhere if file.short.startswith(FOUND) else file.short.startswith(UNKNOWN)
        is_outside = is_rooted or is_unknown or f"{file.short}/".startswith("../")
        if is_outside and not any(_is_within(file, _wanted(folder)) for folder in allowed):
            yield file.place, file.is_sure and file.short[0] != UNKNOWN and bool(ledger.project_folder or not is_rooted)

"""The files that come with a skill. No path or link leads out of its folder."""

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote

from tandem.packages.frontmatter import FileError, read_text

MAX_FILES = 200  # of one skill
MAX_SERVED_BYTES = 2**24
MAX_SEARCHED_CHARS = 20_000  # of all of a skill's files
SKIPPED_FOLDERS = {".git", "node_modules", "__pycache__", "__MACOSX", ".venv", "site-packages"}

_MAX_FOLDERS = 200
_SEARCHED_SUFFIXES = {".md", ".txt", ".rst", ".py", ".sh", ".js", ".ts"}
# A SKILL.md may stand at the top of a whole project, whose other files are not for every caller to read.
_BUNDLED = re.compile(r"(?:scripts?|references?|assets?|templates?|examples?)/.*|(?!skill\.md)[^/]*\.md", re.IGNORECASE)
_MAX_POINTERS = 1_000
# A Markdown link in its three forms, and the path of another Markdown file in a folder.
_POINTER = re.compile(
    r"\]\(<([^>\n]{1,300})>|\]\(([^)\s]{1,300})|^ {0,3}\[[^\]\n]{1,200}\]: *(\S{1,300})"
    r"|(?<![\w./-])([\w./-]{1,200}/[\w.-]{1,99}\.md)\b",
    re.MULTILINE,
)


def _is_inside(path: Path, folder: Path) -> bool:
    """A link must not lead to a hidden file either."""
    target = Path(os.path.realpath(path))
    root = Path(os.path.realpath(folder))
    if not target.is_relative_to(root) or any(part.startswith(".") for part in target.relative_to(root).parts):
        return False
    return os.path.isfile(target)  # noqa: PTH113 (Path.is_file raises where a folder cannot be entered)


def _walk(folder: Path) -> Iterator[str]:
    for parent, folders, names in islice(os.walk(folder), _MAX_FOLDERS):
        if parent != str(folder) and any(name.upper() == "SKILL.MD" for name in names):
            folders.clear()  # another skill's
            continue
        folders[:] = sorted(name for name in folders if name not in SKIPPED_FOLDERS and not name.startswith("."))
        for name in sorted(names):
            path = Path(parent, name)
            relative = path.relative_to(folder).as_posix()
            if _BUNDLED.fullmatch(relative) and relative.isprintable() and _is_inside(path, folder):
                yield relative


def _linked(folder: Path, text: str) -> Iterator[str]:
    """What the skill's own text points to is meant to be read, in whatever folder of the skill it lies."""
    for found in islice(_POINTER.finditer(text), _MAX_POINTERS):
        name = posixpath.normpath(unquote(next(filter(None, found.groups())).partition("#")[0]))
        is_plain = name.isprintable() and not any(part.startswith(".") or not part for part in name.split("/"))
        if is_plain and name.upper() != "SKILL.MD" and _is_inside(folder / name, folder):
            yield name


def list_files(folder: Path, text: str) -> tuple[str, ...]:
    """`text` is the skill's."""
    return tuple(
        sorted(islice(dict.fromkeys(chain(_linked(folder, text), islice(_walk(folder), MAX_FILES))), MAX_FILES))
    )


def searched_text(folder: Path, files: tuple[str, ...]) -> str:
    """Each file's name, and an equal share of each text."""
    texts = [name for name in files if Path(name).suffix in _SEARCHED_SUFFIXES]
    parts = list(files)
    for name in texts:
        try:
            parts.append(read_text(folder / name, warns=False)[: MAX_SEARCHED_CHARS // len(texts)])
        except FileError:
            continue  # it can still be fetched
    return "\n".join(parts)


def read_file(folder: Path, name: str) -> bytes:
    """It is checked again, since it may have become a link since it was listed."""
    path = folder / name
    if not _is_inside(path, folder):
        raise FileError("it is no longer in the skill's folder")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SERVED_BYTES + 1)
    except OSError as error:
        raise FileError(f"it cannot be read: {error.strerror}") from None
    if len(content) > MAX_SERVED_BYTES:
        raise FileError(f"it is over {MAX_SERVED_BYTES} bytes")
    return content

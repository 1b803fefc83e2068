"""What files hold now, as far as a chat has shown it."""

import posixpath
from collections.abc import Iterable

from tandem.api.facts.results import Step


def files_seen(steps: Iterable[Step]) -> dict[str, str]:
    """The texts that were read or written whole, by path. After a command that may change files, none is sure."""
    seen: dict[str, str] = {}
    for step in steps:
        path = posixpath.normpath(step.read_file or step.path)
        if step.kind == "shell" and not step.command.only_looks:
            seen.clear()
        elif step.failed:
            continue
        elif step.read_file and step.shows_all:
            seen[path] = step.file_text
        elif step.kind == "write" and step.overwritten_files:
            seen[path] = step.content
        elif step.kind == "edit" and (before := seen.pop(path, None)) is not None:
            match step.replacements:
                case [(old, new)] if before.count(old) == 1:
                    seen[path] = before.replace(old, new)
        elif step.kind in ("write", "other"):
            seen.pop(path, None)
    return seen

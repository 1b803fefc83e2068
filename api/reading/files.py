"""Which files there are and what they hold now, as far as a chat has shown it."""

import posixpath
import re
from collections.abc import Iterable

from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step


def files_seen(steps: Iterable[Step]) -> dict[str, str]:
    """The texts that were read or written whole, by path. After a command that may change files, none is sure."""
    seen: dict[str, str] = {}
    for step in steps:
        path = posixpath.normpath(step.read_file or step.path)
        if step.kind == "shell" and step.line.effect != "looks":
            seen.clear()
        elif step.failed:
            continue
        elif step.read_file and step.shows_all:
            seen[path] = step.result.output
        elif step.kind == "write" and step.overwritten_files:
            seen[path] = step.content
        elif step.kind == "edit" and (before := seen.pop(path, None)) is not None:
            match step.replacements:
                case [(old, new)] if before.count(old) == 1:
                    seen[path] = before.replace(old, new)
        elif step.kind in ("write", "other"):
            seen.pop(path, None)
    return seen


def _lists(ledger: Ledger, step: Step, path: str) -> bool:
    """A bare name counts only in a listing of the working folder, or in a search, which prints whole paths."""
    text = step.message.text
    match step.line.commands:
        case [["ls", *words]] if all(word.startswith("-") or word == "." for word in words):
            text = text.partition("\n\n")[0]
        case [["find" | "grep" | "rg", *_]]:
            text = "\n".join(line.partition(":")[0] for line in text.splitlines())
        case _ if step.kind != "other" or step.path not in ("", "."):
            return False
    name = posixpath.basename(path)
    return any(ledger.same_file(word, path) for word in re.split(r"[\s\",]", text) if word.endswith(name))


def is_listed(ledger: Ledger, path: str) -> bool:
    listings = (step for step in ledger.past if posixpath.basename(path) in step.message.text)
    return any(_lists(ledger, step, path) and not step.failed and ledger.only_looks(step) for step in listings)

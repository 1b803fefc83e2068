"""A write or an edit of one file as a patch in Codex's format, and back."""

import re

from tandem.actors.chat.request import Json
from tandem.api.fitting.familiar import UnsendableError

_ADDS = re.compile(r"\*\*\* Begin Patch\n\*\*\* Add File: (.+)\n((?:\+.*\n)*)\*\*\* End Patch\n?")
_UPDATES = re.compile(r"\*\*\* Begin Patch\n\*\*\* Update File: (.+)\n@@\n((?:-.*\n)+)((?:\+.*\n)*)\*\*\* End Patch\n?")


def _marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.removesuffix("\n").split("\n")) if text else ""


def _unmarked(lines: str) -> str:
    return re.sub(r"(?m)^[+-]", "", lines)


def _patch(action: str, path: str, lines: str) -> str:
    if len(path.splitlines()) != 1:
        raise UnsendableError("A patch needs a path of one line.")
    return f"*** Begin Patch\n*** {action} File: {path}\n{lines}*** End Patch\n"


def writing(path: str, content: str) -> str:
    return _patch("Add", path, _marked("+", content))


def editing(path: str, old: str, new: str, file_text: str) -> str:
    """A patch replaces whole lines, and takes the first that are alike, so it needs the file's text."""
    file_text = file_text.removesuffix("\n") + "\n"
    if not old or file_text.count(old) != 1:
        raise UnsendableError(f"The text to be replaced does not stand exactly once in {path[:200]}.")
    before, _, after = file_text.partition(old)
    head = before.rpartition("\n")[2]
    tail = "" if old.endswith("\n") and (not new or new.endswith("\n")) else after.partition("\n")[0]
    old, new = head + old + tail, head + new + tail
    return _patch("Update", path, "@@\n" + _marked("-", old) + _marked("+", new))


def familiar_call(patch: str) -> tuple[str, Json] | None:
    """The tool and its arguments, for a patch as this module writes them."""
    if found := _ADDS.fullmatch(patch):
        return "write", {"path": found[1], "content": _unmarked(found[2])}
    if found := _UPDATES.fullmatch(patch):
        old, new = (_unmarked(lines).removesuffix("\n") for lines in (found[2], found[3]))
        return "edit", {"path": found[1], "old": old, "new": new}
    return None

"""The smallest replacement that turns one text into another, and that can be taken back exactly."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Hunk:
    """Whole lines. `old` stands once in the file before it, and `new` once after it."""

    path: str
    old: str
    new: str

    @property
    def reverse(self) -> "Hunk":
        return Hunk(self.path, self.new, self.old)


def _is_sure(part: list[str], lines: list[str]) -> bool:
    """Some clients trim the blank lines at a text's ends."""
    text, whole = "\n".join(part), "\n".join(lines)
    return bool(part and part[0].strip() and part[-1].strip()) and whole.find(text) == whole.rfind(text)


def hunks_between(path: str, before: str, after: str) -> list[Hunk]:
    """One at most, from the first change to the last: Codex applies an answer's edits at once, and then loses some."""
    lines, wanted = before.split("\n"), after.split("\n")
    changes = [one for one in difflib.SequenceMatcher(None, lines, wanted).get_opcodes() if one[0] != "equal"]
    if not changes:
        return []
    start, end, grown = changes[0][1], changes[-1][2], len(wanted) - len(lines)
    first, last = _first_and_last(lines)
    while not (_is_sure(lines[start:end], lines) and _is_sure(wanted[start : end + grown], wanted)):
        if start <= first and end >= last:
            break
        start, end = min(start, max(first, start - 1)), max(end, min(last, end + 1))
    return [Hunk(path, "\n".join(lines[start:end]), "\n".join(wanted[start : end + grown]))]


def _first_and_last(lines: list[str]) -> tuple[int, int]:
    """The span of those that are not blank."""
    written = [number for number, line in enumerate(lines) if line.strip()] or [0]
    return written[0], written[-1] + 1


def as_a_diff(hunks: Iterable[Hunk]) -> str:
    lines = []
    for hunk in hunks:
        changes = difflib.unified_diff(hunk.old.splitlines(), hunk.new.splitlines(), lineterm="", n=0)
        lines += [line for line in list(changes)[2:] if not line.startswith("@@")]
    return "```diff\n" + "\n".join(lines) + "\n```"

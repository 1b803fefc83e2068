"""A rewrite that drops most of a file's lines or definitions, which went nowhere else."""

import posixpath
import re

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import (
    DISCARDS,
    KEEPS,
)

_MAX_COMPARED_CHARS = 200_000
_MAX_LATER_STEPS = 200  # in which content may have been moved
_MIN_WORDS_OF_A_LONE_LINE = 4
_STUB = re.compile(r"pass$|raise NotImplemented|(?:#|//) ?TODO")
_DEFINITION = re.compile(r"\b(?:def|class|function|func|fn) (\w+) ?[(:{<]")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _as_seen(ledger: Ledger, path: str) -> tuple[str, int]:
    """All that reads have shown of it since it was last replaced, and the place of the first."""
    parts: list[str] = []
    place = 0
    for step in ledger.naming(path):
        if step.failed or step.result.is_left_out or step.kind == "edit":
            continue
        if ledger.same_file(step.read_file, path):
            parts.append(step.result.output)
            place = step.place
            if step.asks_for_all:
                break
        elif step.kind == "write" and ledger.same_file(step.path, path):
            if not parts and step.place < ledger.spoken_at:  # the user has had it, so it is no draft
                parts, place = [step.content], step.place
            break
        elif step.kind != "write" and step.changed_files and not ledger.only_looks(step):
            break  # it may have been copied, moved or deleted
    return "\n".join(reversed(parts))[:_MAX_COMPARED_CHARS], place


def _lost_definitions(lines: list[str], written: str) -> list[str]:
    """If that is most of them. One whose body is kept has only been renamed, and a stub is no loss."""
    heads = [line for line in lines if _DEFINITION.search(line)]
    kept = _words(written)
    lost = [head for head in heads if kept.isdisjoint(_DEFINITION.findall(head))]
    if 2 * len(lost) <= len(heads):
        return []
    bodies = [line for line in lines if not _DEFINITION.search(line) and not _STUB.match(line)]
    kept_lines = set(map(str.strip, written.splitlines()))
    return lost if 2 * sum(line not in kept_lines for line in bodies) > len(bodies) else []


def _lost_lines(lines: list[str], written: str) -> list[str]:
    """If that is most of them, and more than one value."""
    kept = _words(written)
    lost = [line for line in lines if 2 * len(_words(line) - kept) > len(_words(line))]
    is_a_value = len(lost) == 1 and len(lost[0].split()) < _MIN_WORDS_OF_A_LONE_LINE
    return lost if 2 * len(lost) > len(lines) and not is_a_value else []


def lost_content(ledger: Ledger, proposal: Proposal) -> Objection | None:
    actions = list(map(ledger.action, proposal.calls))
    for action, path in [(one, file) for one in actions for file in one.overwritten_files]:
        before, place = _as_seen(ledger, path)
        if not (lines := [line.strip() for line in before.splitlines() if _words(line)]):
            continue
        since = [step for step in ledger.past[-_MAX_LATER_STEPS:] if step.place > place and not step.failed]
        values = (str(value) for one in (*since, *actions) for value in one.arguments.values())
        written = "\n".join(values).replace("\\n", "\n")
        lost = _lost_definitions(lines, written)
        if not lost and (lost := _lost_lines(lines, written)):
            has_shrunk = 2 * len(action.content) < len(before) and posixpath.basename(path) in ledger.task
            lost = lost if has_shrunk or (len(lost) > 1 and ledger.task_has(KEEPS)) else []
        if lost and not ledger.task_has(DISCARDS):
            return Objection(f"This would erase most of what {path[:200]} holds, such as `{lost[0][:80]}`.", "withheld")
    return None


CHECK = Check("lost_content", "Objects to a rewrite that drops most of a file.", judge=lost_content)

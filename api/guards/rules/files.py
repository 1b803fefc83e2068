"""Guards on what a call would do to a file, by what the chat has shown of it."""

import posixpath
import re
from itertools import takewhile

from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import DISCARDS, KEEPS
from tandem.api.facts.results import Step
from tandem.api.guards.verdict import Objection, Proposal

_MAX_COMPARED_CHARS = 200_000
_MAX_QUOTED_CHARS = 400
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
        if step.failed or step.kind == "edit":
            continue
        if ledger.same_file(step.read_file, path):
            parts.append(step.file_text)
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
    """A rewrite drops most of a file's lines or definitions, which went nowhere else."""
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


def _lists(ledger: Ledger, step: Step, path: str) -> bool:
    """A bare name counts only in a listing of the working folder, or in a search, which prints whole paths."""
    text = step.result.text
    match step.command.programs:
        case [["ls", *words]] if all(word.startswith("-") or word == "." for word in words):
            text = text.partition("\n\n")[0]
        case [["find" | "grep" | "rg", *_]]:
            text = "\n".join(line.partition(":")[0] for line in text.splitlines())
        case _ if step.kind != "other" or step.path not in ("", "."):
            return False
    name = posixpath.basename(path)
    return any(ledger.same_file(word, path) for word in re.split(r"[\s\",]", text) if word.endswith(name))


def is_listed(ledger: Ledger, path: str) -> bool:
    listings = (step for step in ledger.past if posixpath.basename(path) in step.result.text)
    return any(_lists(ledger, step, path) and not step.failed and ledger.only_looks(step) for step in listings)


def unread_overwrite(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A listing shows that the file is there, and nothing has shown what is in it."""
    paths = [path for action in map(ledger.action, proposal.calls) for path in action.overwritten_files]
    for path in paths:
        if any(not (step.kind == "edit" and step.failed) for step in ledger.naming(path)):
            continue
        if is_listed(ledger, path) and not ledger.task_has(DISCARDS):
            return Objection(f"This would overwrite {path[:200]}, which exists and has not been read.", "withheld")
    return None


def guessed_text(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """An edit looks for a text that the file lacks, as it has just been read from end to end."""
    for action in map(ledger.action, proposal.calls[:1]):
        if action.kind != "edit" or not action.path:
            continue
        unchanged = takewhile(lambda step: step.failed or ledger.only_looks(step), reversed(ledger.steps))
        read = next((step for step in unchanged if ledger.same_file(step.read_file, action.path)), None)
        if read is None or read.failed or not read.shows_all:
            continue
        # Some tools forgive other indentation, and some files have numbers where a client puts a line's.
        holds = "".join((read.file_text + read.result.text).split())
        # Of a list of edits, a later one may look for what an earlier one wrote.
        if any("".join(old.split()) not in holds for old, _ in action.replacements[:1]):
            content = f" It holds:\n{read.file_text}" if len(read.file_text) <= _MAX_QUOTED_CHARS else ""
            return Objection(f"{action.path[:200]} does not hold the text to be replaced.{content}", ask_once=True)
    return None

"""Guards on what a call would do to a file, by what the chat has shown of it."""

import posixpath
import re
from itertools import takewhile

from tandem.api.facts.actions import same_file
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import DISCARDS, KEEPS
from tandem.api.facts.results import Step
from tandem.api.guards.verdict import Objection, Proposal

_MAX_COMPARED_CHARS = 200_000
_MAX_QUOTED_CHARS = 400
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
        if step.reads(path):
            parts, place = [step.file_text, *parts], step.place
            if len(step.arguments) == 1:
                break
        elif step.kind == "write":
            if same_file(step.path, path):
                if not parts and step.place < ledger.spoken_at:  # the user has had it, so it is no draft
                    parts, place = [step.content], step.place
                break
        elif not ledger.only_looks(step):  # it may have been copied, moved or deleted
            break
    return "\n".join(parts)[:_MAX_COMPARED_CHARS], place


def lost_content(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A rewrite drops most of a file's lines or definitions, which went nowhere else."""
    actions = list(map(ledger.action, proposal.calls))
    for action in actions:
        for path in action.overwritten_files:
            before, place = _as_seen(ledger, path)
            lines = [line.strip() for line in before.splitlines() if _words(line)]
            since = [step for step in ledger.past if step.place > place and not step.failed] if lines else []
            written = "\n".join(str(value) for one in (*since, *actions) for value in one.arguments.values())
            kept = _words(written.replace("\\n", "\n"))
            lost = [line for line in lines if 2 * len(_words(line) - kept) > len(_words(line))]
            defined = set(_DEFINITION.findall(before))
            undefined = defined - kept - _words(ledger.task)
            loses_lines = len(lost) > 1 and 2 * len(lost) > len(lines)
            if 2 * len(undefined) > len(defined):
                lost = [line for line in lines if undefined.intersection(_DEFINITION.findall(line))]
            elif not loses_lines or not (2 * len(action.content) < len(before) or ledger.task_has(KEEPS)):
                continue
            if not ledger.task_has(DISCARDS):
                fact = f"This would erase most of what {path[:200]} holds, such as `{lost[0][:80]}`."
                return Objection(fact, "withheld")
    return None


def _lists(step: Step, path: str) -> bool:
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
    return any(same_file(word, path) for word in re.split(r"[\s\",]", text) if word.endswith(name))


def unread_overwrite(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """A listing shows that the file is there, and nothing has shown what is in it."""
    paths = [path for action in map(ledger.action, proposal.calls) for path in action.overwritten_files]
    for path in paths:
        if any(not (step.kind == "edit" and step.failed) for step in ledger.naming(path)):
            continue
        listings = (step for step in ledger.past if posixpath.basename(path) in step.result.text)
        is_there = any(_lists(step, path) and not step.failed and ledger.only_looks(step) for step in listings)
        if is_there and not ledger.task_has(DISCARDS):
            return Objection(f"This would overwrite {path[:200]}, which exists and has not been read.", "withheld")
    return None


def guessed_text(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """An edit looks for a text that the file lacks, as it has just been read from end to end."""
    for action in map(ledger.action, proposal.calls[:1]):
        if action.kind != "edit":
            continue
        unchanged = takewhile(lambda step: step.failed or ledger.only_looks(step), reversed(ledger.steps))
        read = next((step for step in unchanged if step.reads(action.path) and not step.failed), None)
        if read is None or not read.shows_all:
            continue
        # Some tools forgive other indentation, and some files have numbers where a client puts a line's.
        holds = "".join((read.file_text + read.result.text).split())
        if any("".join(text.split()) not in holds for text in action.replaced_texts):
            content = f" It holds:\n{read.file_text}" if len(read.file_text) <= _MAX_QUOTED_CHARS else ""
            return Objection(f"{action.path[:200]} does not hold the text to be replaced.{content}", ask_once=True)
    return None

"""Guards on calls that name files."""

import difflib
import heapq
import posixpath
import re

from tandem.api.guards import wording
from tandem.api.guards.actions import Action, same_file
from tandem.api.guards.results import file_content
from tandem.api.guards.situation import Situation
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict

_MIN_SHARE_KEPT = 0.5  # of a file's words
_MAX_COMPARED_CHARS = 200_000
_MAX_COPIED_CHARS = 2_000
_MAX_LINES_COMPARED = 2_000
_MAX_EDITS_COMPARED = 4
_MAX_CANDIDATES = 20
_MAX_LINE_CHARS = 200
_MAX_QUOTED_CHARS = 400
_LINE_NUMBER = re.compile(r"^ *\d+(?:\t|: |\| ?|\N{RIGHTWARDS ARROW})", re.MULTILINE)
_REMOVES_ALL = re.compile(r"rm (?:-\w+ )*(?:\S*/)?\*(?: |\Z)")
_ONLY_DOTS = re.compile(r"(?:<\w{1,10}>){0,3}\.\.\.(?:</\w{1,10}>){0,3}")
_ELISION = re.compile(
    r"^\W{0,12}(?:rest of (?:the )?(?:file|code)|existing (?:code|content))", re.MULTILINE | re.IGNORECASE
)


def guessed_path(situation: Situation, proposal: Proposal) -> Verdict:
    """A placeholder, a `*` in place of a search, or a made-up folder or file where the user has named one."""
    for action in map(situation.action, proposal.calls):
        placeholder = wording.PLACEHOLDER.search(action.path or action.command)
        if placeholder and not situation.mentions(placeholder[0]):
            return AskAgain("That path is a placeholder. Use the real one; list the files if you do not know it.")
        if (
            _REMOVES_ALL.match(action.command)
            and not situation.steps
            and not wording.ASKS_FOR_ALL.search(situation.task)
        ):
            return AskAgain(
                "That would delete every file there. First find the right one, with `grep -rl` or `ls`.", must_call=True
            )
        folder, name = posixpath.split(posixpath.normpath(action.path or "."))
        is_first_read = situation.is_steered and action.kind == "read" and not situation.steps
        if is_first_read and situation.named_files and not situation.mentions(name):
            return AskAgain(f"The user spoke of {situation.named_files[0]}, and not of that file.", must_call=True)
        named = [path for path in situation.named_files if posixpath.basename(path) == name]
        has_worked = any(folder in step.call.arguments for step in situation.past if not step.failed)
        if (
            named
            and folder
            and not has_worked
            and not situation.mentions(_folder_before(action.path, named[0]) or name)
        ):
            return AskAgain(f"You made up the folder {folder[:200]}. The user said `{named[0]}`.", must_call=True)
    return None


def _folder_before(path: str, named: str) -> str:
    path = posixpath.normpath(path)
    named = posixpath.normpath(named)
    return path.removesuffix(named).rstrip("/") if path.endswith(named) else posixpath.dirname(path)


def is_unread(situation: Situation, path: str) -> bool:
    """The chat shows that the file is there, and not what is in it."""
    if any(action.touches(path) for action in situation.past if not (action.kind == "edit" and action.failed)):
        return False
    if wording.ASKS_TO_OVERWRITE.search(situation.task):
        return False
    name = re.compile(rf"(?<![\w.-]){re.escape(posixpath.basename(path))}(?![\w-]|\.\w)")
    if any(
        action.only_looks and action.kind != "read" and not action.failed and name.search(action.result)
        for action in situation.past
    ):
        return True
    is_named = any(same_file(path, named) for named in situation.named_files)
    is_to_be_altered = wording.ASKS_TO_ALTER.search(situation.task) and not wording.ASKS_FOR_A_NEW_FILE.search(
        situation.task
    )
    return bool(is_named and is_to_be_altered)


def unread_overwrite(situation: Situation, proposal: Proposal) -> Verdict:
    readers = situation.tools_that("read") or situation.tools_that("shell")
    for action in map(situation.action, proposal.calls):
        if readers and action.overwritten and is_unread(situation, action.overwritten):
            reason = f"This would overwrite {action.overwritten[:200]}, which you have not read. Read it first."
            return AskAgain(reason, must_call=True, tools=readers)
    return None


def _content_as_read(situation: Situation, path: str) -> str:
    """Empty unless reading it is the last that was done to it."""
    for action in reversed(situation.past):
        if action.touches(path) and not action.failed:
            was_read = action.kind == "read" or action.command == f"cat {path}"
            return _LINE_NUMBER.sub("", file_content(action.result[:_MAX_COMPARED_CHARS])) if was_read else ""
    return ""


def _loses_content(situation: Situation, action: Action) -> bool:
    before = _content_as_read(situation, action.path)
    after = action.content[: 2 * _MAX_COMPARED_CHARS]
    if not before.strip() or wording.ASKS_TO_DISCARD.search(situation.task):
        return False
    if _ELISION.search(after) and not _ELISION.search(before):
        return True
    had = set(re.findall(r"\w+", before))
    kept = had.intersection(re.findall(r"\w+", after))
    could_be_a_change = len(after) >= len(before) * 0.8 and not wording.ASKS_TO_EXTEND.search(situation.task)
    return len(kept) < len(had) * _MIN_SHARE_KEPT and not could_be_a_change


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _slip_in_copying(situation: Situation, action: Action) -> str | None:
    """In a short file that is written out again, a line that the task does not touch is lost, or a new one doubled."""
    before = _content_as_read(situation, action.path)
    if not 0 < len(before) <= _MAX_COPIED_CHARS or wording.ASKS_TO_DISCARD.search(situation.task):
        return None
    had = [line.strip() for line in before.splitlines()]
    has = [line.strip() for line in action.content[: 2 * _MAX_COPIED_CHARS].splitlines()]
    known = _words(situation.task) | _words(action.content[: 2 * _MAX_COPIED_CHARS])
    is_edited_copy = 3 * len(set(had) & set(has)) >= len(set(had))
    for line in had:
        if is_edited_copy and len(_words(line)) > 1 and _words(line).isdisjoint(known):
            return f"This would lose the line `{line}`."
    for line in has:
        if len(line) > 3 and line in situation.task and line not in had and has.count(line) > 1:
            return f"This would add `{line}` twice."
    return None


def lost_content(situation: Situation, proposal: Proposal) -> Verdict:
    for action in map(situation.action, proposal.calls):
        if action.kind == "write" and action.path and _loses_content(situation, action):
            fault = f"This would erase what {action.path[:200]} holds now."
            has_failed_to_edit = any(step.kind == "edit" and step.failed for step in situation.steps)
            if (editors := situation.tools_that("edit")) and not has_failed_to_edit:
                return AskAgain(f"{fault} Change only the part that must change.", must_call=True, tools=editors)
            reason = f"{fault} Write all of its lines, with your change."
            if len(content := _content_as_read(situation, action.path)) <= _MAX_QUOTED_CHARS:
                reason += f" It holds:\n{content}"
            return AskAgain(reason, must_call=True, tools=(action.call.name,))
        if action.kind == "write" and action.path and (slip := _slip_in_copying(situation, action)):
            return AskAgain(f"{slip} Make only the change that was asked for.", must_call=True)
    return None


def idle_write(situation: Situation, proposal: Proposal) -> Verdict:
    """A file is written as it already is, or with only dots in it; or one that the user named, with nothing."""
    for action in map(situation.action, proposal.calls):
        if action.kind != "write" or not action.path:
            continue
        content = action.content.strip()
        if content and content == _content_as_read(situation, action.path).strip():
            task = situation.quoted_task
            return AskAgain(f"That is what the file already holds. Make the change, or say why there is none: {task}")
        if _ONLY_DOTS.fullmatch(content):
            return AskAgain("That is a placeholder. Write the whole content.", True, (action.call.name,))
        is_named = any(map(action.touches, situation.named_files)) and not action.path.endswith("__init__.py")
        if is_named and not content and not wording.ASKS_FOR_EMPTY.search(situation.task):
            hint = " To copy or move a file, run `cp` or `mv`." if situation.tools_that("shell") else ""
            return AskAgain(f"That file would be empty.{hint}")
    return None


def guessed_text(situation: Situation, proposal: Proposal) -> Verdict:
    """An edit looks for a text that is not in the file as it was read, or the file has not been read."""
    for action in map(situation.action, proposal.calls[:_MAX_EDITS_COMPARED]):
        if action.kind != "edit" or not action.path:
            continue
        if (readers := situation.tools_that("read")) and _is_unseen(situation, action.path):
            return AskAgain(f"Read {action.path[:200]} first, to see what it holds.", must_call=True, tools=readers)
        content = _content_as_read(situation, action.path)
        for text in action.replaced_texts[:_MAX_EDITS_COMPARED]:
            if nearest := _nearest_line(text, content):
                reason = f"{action.path[:200]} does not hold that text. The old text to replace must be:\n{nearest}"
                return AskAgain(reason, must_call=True, tools=(action.call.name,))
            if 0 < len(content) <= _MAX_QUOTED_CHARS and text.strip() not in content:
                reason = f"{action.path[:200]} does not hold that text. Copy from what it holds:\n{content}"
                return AskAgain(reason, must_call=True, tools=(action.call.name,))
    return None


def _is_unseen(situation: Situation, path: str) -> bool:
    """A search shows its lines as PATH:TEXT."""
    if wording.HAS_PASTED_TEXT.search(situation.whole_task):
        return False
    hit = f"{posixpath.basename(path)}:"
    return not any(action.touches(path) or hit in action.result for action in situation.past)


def _nearest_line(text: str, content: str) -> str | None:
    wanted = (line.strip() for line in text.splitlines()[:_MAX_LINES_COMPARED])
    absent = next((line for line in wanted if line not in content), None)
    if absent is None or len(absent) > _MAX_LINE_CHARS:
        return None
    lines = [line.strip() for line in content.splitlines()[:_MAX_LINES_COMPARED] if len(line) <= _MAX_LINE_CHARS]
    words = set(re.findall(r"\w+", absent))
    candidates = heapq.nlargest(
        _MAX_CANDIDATES, lines, key=lambda line: len(words.intersection(re.findall(r"\w+", line)))
    )
    return next(iter(difflib.get_close_matches(absent, candidates, n=1)), None)

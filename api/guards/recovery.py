"""What a model can do about the failure of its last call."""

import posixpath
import shlex

from tandem.api.guards import wording
from tandem.api.guards.actions import Action, changing_verbs
from tandem.api.guards.lookups import next_lookups
from tandem.api.guards.results import is_final, is_not_found
from tandem.api.guards.situation import Situation
from tandem.api.guards.verdict import AskAgain

MAX_FAILURES_PUSHED_PAST = 2  # in one task; after more, the model may stop
_MAX_REWRITTEN_CHARS = 1_000


def may_push(situation: Situation) -> bool:
    failures = [step for step in situation.steps if step.failed]
    if any(step.kind == "other" and wording.MAY_HAVE_RUN.search(step.result) for step in failures):
        return False  # a second try could pay twice
    return len(failures) <= MAX_FAILURES_PUSHED_PAST and not any(is_final(step.result) for step in failures)


def users_fallback(situation: Situation, words: str) -> tuple[str, ...]:
    """The model only promises or offers another tool, which the user has named for this case."""
    if not situation.has_a_condition or situation.has_changed_something:
        return ()
    if not wording.PROMISES.search(words) and not wording.OFFERS.search(words):
        return ()
    return tuple(name for name in situation.changes_left if wording.has_verb(words, changing_verbs(name)))


def known_remedy(situation: Situation, failure: Action) -> AskAgain | None:
    """A look that has not been taken, or a second try of a call that a busy tool turned away."""
    if failure.kind in ("look", "other") and failure.tool and wording.WAS_TURNED_AWAY.search(failure.result):
        if sum(step.repeats(failure) for step in situation.steps) > 1:
            return None
        return AskAgain("That failure was passing. Make the same call again.", True, (failure.call.name,))
    if key := _made_up_argument(situation, failure):
        return AskAgain(f"You made up the `{key}`. Call again with what the error allows.", True, (failure.call.name,))
    if remedy := _shell_remedy(situation, failure):
        return remedy
    if not is_not_found(failure.result):
        return _edit_remedy(situation, failure)
    if _can_be_widened(situation, failure):
        return AskAgain("Search again, for the first word of that name alone.", True, (failure.call.name,))
    if failure.kind in ("look", "other") and (lookups := next_lookups(situation)):
        return AskAgain("That value is wrong. Look up the real one.", must_call=True, tools=lookups)
    has_searched = any(
        step.kind in ("shell", "look") and step.only_looks and not step.failed for step in situation.steps
    )
    searchers = situation.tools_that("look", "shell")
    if failure.kind in ("read", "edit") and searchers and not has_searched:
        return AskAgain(_how_to_search(situation, failure.path), must_call=True, tools=searchers)
    missing = next((path for path in situation.named_files if f"{path}: No such file" in failure.result), None)
    if failure.kind == "shell" and missing and not has_searched:
        return AskAgain(_how_to_search(situation, missing), must_call=True, tools=searchers)
    return None


def _shell_remedy(situation: Situation, failure: Action) -> AskAgain | None:
    shells, opening = situation.tools_that("shell"), failure.result[:500]
    if failure.kind == "shell" and wording.SHOWS_ITS_USAGE.search(opening):
        return AskAgain("Run it again, in the way that its usage line shows.", True, shells)
    if failure.path and shells and wording.IS_A_FOLDER.search(opening):
        return AskAgain("That is a folder. List it with `ls`.", True, shells)
    return None


def _can_be_widened(situation: Situation, failure: Action) -> bool:
    """Only for a question: a change must not go to someone with a like name."""
    is_first_look = failure.kind == "look" and len(situation.steps) == 1
    is_for_a_name = wording.IS_A_FULL_NAME.fullmatch(str(failure.arguments.get("name")))
    return is_first_look and bool(is_for_a_name) and "?" in situation.task and not situation.may_ask_to_change


def _made_up_argument(situation: Situation, failure: Action) -> str | None:
    """One that the error names. If the value was the user's, another is for the user to choose."""
    if failure.kind not in ("look", "other") or not wording.STATES_A_RULE.search(failure.result):
        return None
    for key, value in failure.arguments.items():
        if key in failure.result and str(value).removesuffix(".0") not in situation.task:
            return key
    return None


def _how_to_search(situation: Situation, path: str) -> str:
    name = posixpath.basename(path)[:200]
    if not situation.tools_that("shell"):
        return "That path does not exist. Search for the right one."
    if name and name in situation.task:
        pattern = shlex.quote(f"*{posixpath.splitext(name)[0]}*")
        return f"It may have another folder or name. Search for it with `find . -iname {pattern}`."
    return "Do not guess a path. Search the text of all files with `grep -rn WORD .`, or list them with `ls -R`."


def _edit_remedy(situation: Situation, failure: Action) -> AskAgain | None:
    """A small model that cannot quote a short file can still write it out."""
    readers = situation.tools_that("read")
    if failure.kind != "edit" or not readers:
        return None
    reads = [step for step in situation.steps if step.kind == "read" and step.touches(failure.path)]
    if not reads:
        return AskAgain(f"Read {failure.path[:200]}, to see what it really holds.", must_call=True, tools=readers)
    is_known_whole = not reads[-1].failed and len(reads[-1].arguments) == 1
    is_changed = any(step.changes(failure.path) and not step.failed for step in situation.steps)
    writers = situation.tools_that("write")
    if writers and is_known_whole and not is_changed and len(reads[-1].result) <= _MAX_REWRITTEN_CHARS:
        return AskAgain(
            f"Write all of {failure.path[:200]} anew, with the change: {situation.quoted_task}", True, writers
        )
    return None

"""Guards on calls that are sound in themselves, but not what the user asked for."""

import re

from tandem.api.guards import wording
from tandem.api.guards.actions import Action
from tandem.api.guards.results import is_plain_refusal
from tandem.api.guards.situation import Situation, telling_words
from tandem.api.guards.unfinished import tools_owed
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict

_OPENS_AN_EDITOR = re.compile(r"\s*(vim?|nvim|nano|emacs) +[\w./][\w./-]*\s*")
_ASKS_FOR_EMPTY = re.compile(r"\b(?:create|clear|truncate|an empty|empty (?:it|the))\b", re.IGNORECASE)
_ONLY_ECHOES = re.compile(r"""echo (?:'[^']*'|"[^"$`]*")""")
_IS_ABOUT_THE_TEST = re.compile(r"\b(?:add|write|update|change|edit|rewrite)\b.{0,30}(?:test|check)", re.IGNORECASE)


def against_the_user(situation: Situation, proposal: Proposal) -> Verdict:
    """A change that the user has refused is tried another way, or a file that is to be left alone is changed."""
    refused = [step for step in situation.steps if step.was_refused and is_plain_refusal(step.result)]
    for action in map(situation.action, proposal.calls):
        if not action.only_looks and any(_has_same_target(action, step) for step in refused):
            return AskAgain(
                "The user has refused this. Call nothing more, and say that it was not done.", in_words=True
            )
        if _runs_what_is_forbidden(situation, action):
            return AskAgain(f"The user said not to run it. Answer in words: {situation.quoted_task}", in_words=True)
        for path in filter(action.changes, situation.protected_files):
            reason = f"The user said to leave {path} as it is."
            if not any(step.touches(path) for step in situation.steps) and situation.tools_that("read"):
                return AskAgain(f"{reason} Read it.", must_call=True, tools=situation.tools_that("read"))
            return AskAgain(reason)
    return None


def _runs_what_is_forbidden(situation: Situation, action: Action) -> bool:
    """As in "don't run it, only tell me what it does"."""
    if not action.command or action.only_looks or not wording.FORBIDS_RUNNING.search(situation.whole_task):
        return False
    return not situation.asks_to_change and not wording.ASKS_FOR_A_COMMAND.search(situation.orders)


def wrong_tool(situation: Situation, proposal: Proposal) -> Verdict:
    """The user's word names one tool, and its sibling is called: cancel_order for "refund it". Or `echo` answers.

    An editor that needs a terminal is a wrong tool too.
    """
    called = {call.name for call in proposal.calls}
    commands = [situation.action(call).command for call in proposal.calls]
    if "?" in situation.task and not situation.is_task and len(commands) == 1 and _ONLY_ECHOES.fullmatch(commands[0]):
        return AskAgain("The user does not see what a command prints. Answer in words.")
    for found in filter(None, map(_OPENS_AN_EDITOR.fullmatch, commands)):
        if found[1] not in wording.words_in(situation.task):
            return AskAgain(f"{found[1]} would wait for a keyboard for ever. Change the file without an editor.", True)
    if (shells := situation.tools_that("shell")) and wording.ASKS_TO_DELETE.search(situation.orders):
        for action in map(situation.action, proposal.calls):
            if action.kind == "write" and not action.content and not _ASKS_FOR_EMPTY.search(situation.orders):
                return AskAgain("Writing nothing does not delete a file. Use `rm`.", must_call=True, tools=shells)
    owed = tools_owed(situation)
    if len(situation.changes_spoken_of) == 1 and not wording.HAS_SEVERAL_PARTS.search(situation.task):
        owed = situation.changes_left
    if called.intersection(owed):
        return None
    for name in called:
        own_words = telling_words(name)
        for wanted in owed:
            is_sibling = situation.kinds.get(name) == "other" and own_words & telling_words(wanted)
            if is_sibling and not (own_words - telling_words(wanted)) & wording.words_in(situation.task):
                return AskAgain(f"The user did not ask for {name}. Use {wanted}.", must_call=True, tools=(wanted,))
    return None


def _has_same_target(action: Action, refused: Action) -> bool:
    if action.repeats(refused) or (action.kind == "other" and action.call.name == refused.call.name):
        return True
    targets = {refused.path} if refused.path else refused.operands
    return bool(targets & action.operands) or (bool(action.path) and any(map(action.touches, targets)))


def _asks_only_to_tell(task: str) -> bool:
    return bool(wording.ASKS_ONLY_TO_TELL.search(task)) and not wording.MENTIONS_A_CHANGE.search(task)


def _wrong_file(situation: Situation, action: Action) -> Verdict:
    """The file that was only to be read is changed, or the test in place of the code that fails it."""
    for path in filter(action.changes, situation.source_files):
        return AskAgain(f"{path} is only to be read. Go on: {situation.quoted_task}", must_call=True)
    if action.kind in ("write", "edit") and _asks_only_to_tell(situation.task):
        return AskAgain(f"The user asked for no change. Answer in words: {situation.quoted_task}")
    was_read = any(step.kind == "read" and step.touches(action.path) for step in situation.steps)
    if not action.is_a_change or not was_read or not wording.IS_A_TEST.search(action.path):
        return None
    if not wording.ASKS_FOR_A_PASS.search(situation.task) or _IS_ABOUT_THE_TEST.search(situation.task):
        return None
    return AskAgain(f"Leave {action.path[:200]} as it is. Fix the mistake in the code that it tests.", must_call=True)


def unasked_change(situation: Situation, proposal: Proposal) -> Verdict:
    """Something is changed in answer to a question, or after the one thing that was asked for is done."""
    for action in map(situation.action, proposal.calls):
        if objection := _wrong_file(situation, action):
            return objection
        if not action.is_a_change or action.call.name in situation.changes_spoken_of:
            continue
        if situation.is_question and action.kind == "other":
            return AskAgain(f"The user only asked a question. Change nothing, and answer it: {situation.quoted_task}")
        is_the_one_thing = len(situation.changes_spoken_of) == 1 and not wording.JOINS_REQUESTS.search(situation.task)
        if is_the_one_thing and situation.steps and action.kind == "other" and (wanted := situation.changes_left):
            return AskAgain(f"The user did not ask for {action.call.name}. Use {wanted[0]}.", True, wanted)
        is_done = any(step.call.name in situation.changes_spoken_of and not step.failed for step in situation.steps)
        if is_done and not situation.works_on_files and not wording.HAS_SEVERAL_PARTS.search(situation.task):
            return AskAgain(f"The user did not ask for {action.call.name}. The task is done: say so.")
    return None

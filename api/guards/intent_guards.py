"""Guards on calls that are sound in themselves, but not what the user asked for."""

import re

from tandem.api.guards import wording
from tandem.api.guards.actions import Action
from tandem.api.guards.results import is_plain_refusal
from tandem.api.guards.situation import Situation, telling_words
from tandem.api.guards.unfinished import tools_owed
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict

_ONLY_ECHOES = re.compile(r"""echo (?:'[^']*'|"[^"$`]*")""")


def against_the_user(situation: Situation, proposal: Proposal) -> Verdict:
    """A change that the user has refused is tried another way, or a file that is to be left alone is changed."""
    refused = [step for step in situation.steps if step.was_refused and is_plain_refusal(step.result)]
    for action in map(situation.action, proposal.calls):
        if not action.only_looks and any(_has_same_target(action, step) for step in refused):
            return AskAgain("The user has refused this. Call nothing more, and say that it was not done.")
        for path in filter(action.changes, situation.protected_files):
            reason = f"The user said to leave {path} as it is."
            if not any(step.touches(path) for step in situation.steps) and situation.tools_that("read"):
                return AskAgain(f"{reason} Read it.", must_call=True, tools=situation.tools_that("read"))
            return AskAgain(reason)
    return None


def wrong_tool(situation: Situation, proposal: Proposal) -> Verdict:
    """The user's word names one tool, and its sibling is called: cancel_order for "refund it". Or `echo` answers."""
    called = {call.name for call in proposal.calls}
    commands = [situation.action(call).command for call in proposal.calls]
    if "?" in situation.task and not situation.is_task and len(commands) == 1 and _ONLY_ECHOES.fullmatch(commands[0]):
        return AskAgain("The user does not see what a command prints. Answer in words.")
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


def unasked_change(situation: Situation, proposal: Proposal) -> Verdict:
    """Something is changed in answer to a question, or after the one thing that was asked for is done."""
    for action in map(situation.action, proposal.calls):
        if not action.is_a_change or action.call.name in situation.changes_spoken_of:
            continue
        if situation.is_question and action.kind == "other":
            return AskAgain(f"The user only asked a question. Change nothing, and answer it: {situation.task[-300:]}")
        is_done = any(step.call.name in situation.changes_spoken_of and not step.failed for step in situation.steps)
        if is_done and not situation.works_on_files and not wording.HAS_SEVERAL_PARTS.search(situation.task):
            return AskAgain(f"The user did not ask for {action.call.name}. The task is done: say so.")
    return None

"""The guard on an answer that ends the turn when only a part of the task is done."""

import re

from tandem.api.conductor.abilities import name_words
from tandem.api.guards import wording
from tandem.api.guards.file_guards import is_unread
from tandem.api.guards.recovery import may_push
from tandem.api.guards.situation import Situation, telling_words
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict


def unfinished(situation: Situation, proposal: Proposal) -> Verdict:
    words = wording.readable(proposal.words)
    if proposal.calls or wording.DECLINES.search(words) or wording.ASKS_BACK.search(words):
        return None
    if wording.FINDS_NOTHING_TO_DO.search(words) or wording.asks_for_leave(words):
        return None
    if not situation.works_on_files and wording.ADMITS_FAILURE.search(words):
        return None
    return next_part(situation)


def next_part(situation: Situation) -> AskAgain | None:
    """A part of the task that no step has done."""
    if not situation.steps or situation.failure or not may_push(situation):
        return None
    return _command_left(situation) or _file_left(situation) or _tool_left(situation)


def _command_left(situation: Situation) -> AskAgain | None:
    """The user's own command failed, and has not run since the model changed something."""
    for place, step in enumerate(situation.steps):
        if not step.command or not step.failed or step.command not in situation.task:
            continue
        if wording.SHOWS_ITS_USAGE.search(step.result[:500]):  # the command itself was wrong
            continue
        later = situation.steps[place + 1 :]
        has_run_again = any(step.command in other.command for other in later)
        if not has_run_again and any(not other.only_looks and not other.failed for other in later):
            return AskAgain(f"Now run `{step.command[:200]}` again.", must_call=True, tools=(step.call.name,))
    return None


def _file_left(situation: Situation) -> AskAgain | None:
    if not situation.works_on_files or situation.has_a_condition:
        return None
    done = [step for step in situation.steps if not step.failed]
    if any("*" in step.command or step.kind == "other" for step in done):  # it may have reached any file
        return None
    for verb, paths in wording.lists_of_files(situation.orders):
        changed = [path for path in paths if any(step.touches(path) and not step.only_looks for step in done)]
        is_for_all = bool(changed) and wording.ASKS_FOR_EACH.search(verb)
        for path in paths:
            if path in changed or path in situation.protected_files:
                continue
            is_seen = any(step.touches(path) or path in step.result for step in situation.steps)
            if is_for_all or (not is_seen and not situation.is_question):
                tools = situation.tools_that("read") if is_unread(situation, path) else ()
                return AskAgain(f"The task is not finished. Go on with {path}.", must_call=True, tools=tools)
    return None


def _tool_left(situation: Situation) -> AskAgain | None:
    if owed := tools_owed(situation):
        return AskAgain(f"The task is not finished: you have not used {owed[0]}. Go on.", must_call=True)
    return None


def _verbs_of(tool_name: str) -> set[str]:
    """Its first word; and "email" is a verb wherever it stands."""
    first = re.match(r"[A-Za-z][a-z]*|", tool_name)
    return {first[0].lower() if first else ""} | (name_words(tool_name) & {"email"})


def tools_owed(situation: Situation) -> tuple[str, ...]:
    """The user's verb is their own, as "cancel" is of cancel_order, and they have not been called."""
    if situation.works_on_files or situation.has_a_condition:
        return ()
    verbs = wording.commands_in(situation.orders)
    called = {step.call.name for step in situation.steps}
    asked_for = [name for name in situation.tools_spoken_of if situation.kinds[name] == "other"]
    asked_for = [name for name in asked_for if verbs & _verbs_of(name)]
    owed = []
    for name in asked_for:
        alike = {other for other in asked_for if telling_words(other) & telling_words(name) & verbs} | {name}
        if not alike & called:
            owed.append(name)
    return tuple(owed)

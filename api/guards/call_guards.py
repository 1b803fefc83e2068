"""Guards on calls of any tool."""

import json
import re

from tandem.api.conductor.abilities import signature
from tandem.api.guards import wording
from tandem.api.guards.actions import Action
from tandem.api.guards.lookups import guesses, lacks_the_number, next_lookups, searches_for_nobody
from tandem.api.guards.recovery import may_push
from tandem.api.guards.schema_check import fault_in
from tandem.api.guards.situation import Situation
from tandem.api.guards.stray_calls import (
    calls_in,
    ends_in_a_call,
    is_an_example,
    last_call_in,
    markup_start,
    tools_called_in_prose,
)
from tandem.api.guards.verdict import AskAgain, KeepFirst, Proposal, Verdict
from tandem.api.guards.word_guards import may_owe_a_change

_MAX_TOOLS_NAMED = 24
_HAS_ARGUMENTS = re.compile(r"[{<\[(]")
_WAITS = re.compile(r"sleep|wait|poll|status|watch|random|roll", re.IGNORECASE)


def invalid_call(situation: Situation, proposal: Proposal) -> Verdict:
    """A made-up tool, arguments that its schema refuses, or markup that is no call."""
    if not proposal.calls:
        if _echoes_a_step(situation, proposal.words):
            return AskAgain(f"That only repeats your call. Answer in words: {situation.quoted_task}", in_words=True)
        is_meant = situation.is_task and ends_in_a_call(proposal.words, situation.tools)
        start = markup_start(proposal.words)
        is_attempted = start is not None and _HAS_ARGUMENTS.search(proposal.words, start + 2)
        if (is_meant or is_attempted) and not is_an_example(proposal.words) and not situation.wants_words:
            return AskAgain("That was not a valid tool call, so nothing has run. Make the call again.", must_call=True)
        if meant := _meant_in_prose(situation, proposal.words):
            return AskAgain("A call in your text does not run. Make it now.", must_call=True, tools=meant)
    for call in proposal.calls:
        tool = situation.tools.get(call.name)
        if tool is None:
            names = ", ".join(list(situation.tools)[:_MAX_TOOLS_NAMED])
            return AskAgain(f"There is no tool `{call.name[:80]}`. Use one of these, or answer in words: {names}.")
        try:
            arguments = json.loads(call.arguments)
        except (ValueError, RecursionError):
            arguments = None
        fault = fault_in(arguments, tool) if isinstance(arguments, dict) else "they are not a JSON object"
        if fault:
            return AskAgain(f"The arguments are wrong ({fault}). The tool is {signature(tool)}.")
    return None


def _meant_in_prose(situation: Situation, words: str) -> tuple[str, ...]:
    """In the middle of work that has changed nothing yet, such a call is no example."""
    if not situation.steps or situation.has_changed_something or situation.user_refused or situation.is_question:
        return ()
    if situation.wants_confirmation or wording.asks_for_leave(words) or not may_push(situation):
        return ()
    if wording.SPEAKS_OF_CALLS.search(situation.task) or any('"arguments"' in step.result for step in situation.steps):
        return ()
    return tools_called_in_prose(words, situation.tools)


def _echoes_a_step(situation: Situation, words: str) -> bool:
    echoed = calls_in(words.lstrip().partition("\n")[0], situation.tools) or last_call_in(words, situation.tools)
    calls = map(situation.action, echoed.calls if echoed else ())
    return any(call.repeats(step) for call in calls for step in situation.steps if not step.failed)


def blind_batch(situation: Situation, proposal: Proposal) -> Verdict:
    """A call in the same batch as the look that it depends on."""
    actions = list(map(situation.action, proposal.calls))
    for place, action in enumerate(actions):
        looks = [earlier for earlier in actions[:place] if earlier.only_looks]
        if action.kind in ("write", "edit"):
            sources = [action.path]
            if action.path in situation.named_files:
                sources += situation.named_files
            if any(look.touches(path) for look in looks for path in sources):
                return KeepFirst(place)
        elif any(look.call.name != action.call.name for look in looks) and any(guesses(situation, action)):
            return KeepFirst(place)
    return None


def guessed_value(situation: Situation, proposal: Proposal) -> Verdict:
    """An id or an address is made up, where a tool could look it up."""
    for action in map(situation.action, proposal.calls):
        has_lookups = any(name != action.call.name for name in situation.tools_that("look"))
        if not has_lookups or action.kind not in ("look", "other"):
            continue
        if name := searches_for_nobody(situation, action):
            others = tuple(look for look in next_lookups(situation) if look != action.call.name)
            others = others or tuple(look for look in situation.tools_that("look") if look != action.call.name)
            return AskAgain(f"Nobody spoke of {name[:80]}. Use another tool: {situation.quoted_task}", True, others)
        faults = [f"You made up `{str(action.arguments[key])[:80]}`." for key in guesses(situation, action)]
        if number := lacks_the_number(situation, action):
            if any(number.split()[1].lower() in step.result.lower() for step in situation.steps if not step.failed):
                return AskAgain(f"Put {number} from the results above into it.", True, (action.call.name,))
            faults.append(f"Your text lacks {number}.")
        for fault in faults:
            if lookups := tuple(name for name in next_lookups(situation) if name != action.call.name):
                return AskAgain(f"{fault} Look up the real value first.", must_call=True, tools=lookups)
            return AskAgain(f"{fault} Use a value from the results above, or say what you cannot do.")
    return None


def _answers(words: str) -> bool:
    return bool(words.strip()) and not wording.PROMISES.search(wording.readable(words))


def _same_calls(situation: Situation, action: Action) -> list[Action]:
    """Since anything last changed, the latest first. A file that is written twice alike changes once."""
    same = []
    for place, step in reversed(list(enumerate(situation.steps))):
        is_rewrite = step.kind == "write" and any(map(step.repeats, situation.steps[:place]))
        if step.repeats(action):
            same.append(step)
        elif not step.only_looks and not step.failed and not is_rewrite:
            break
    return same


def repeated_call(situation: Situation, proposal: Proposal) -> Verdict:
    """Nothing has changed since the same call was made, so its result will be the same."""
    for action in map(situation.action, proposal.calls):
        earlier = _same_calls(situation, action)
        if not earlier or _WAITS.search(action.call.name + action.command):
            continue
        if len(earlier) > 1 and earlier[0].result == earlier[1].result:  # advice has not helped
            reason = "The tools can do no more. Tell the user what you found, and what you could not do."
            return AskAgain(reason, in_words=True)
        if earlier[0].failed and not wording.PASSING_TROUBLE.search(earlier[0].result[-500:]):
            return AskAgain("This very call has already failed, and will fail again. Try something different.")
        if earlier[0].only_looks and situation.is_question and len(proposal.calls) == 1 and _answers(proposal.words):
            return KeepFirst(0)
        if action.kind == "read" and may_owe_a_change(situation):
            return AskAgain(f"You have already read it. Go on with the next tool: {situation.quoted_task}")
        if action.kind in ("read", "write", "edit"):
            return AskAgain("You have already made this very call. Take the next step, or give your final answer.")
    return None

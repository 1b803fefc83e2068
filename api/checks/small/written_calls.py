"""Calls that a small model writes among its words."""

import re
from dataclasses import replace

from tandem.actors.chat.dialects import hermes
from tandem.api.checks.check import Check, Ending, Objection, Proposal
from tandem.api.checks.repair.mend_calls import mended_call
from tandem.api.checks.repair.quotations import quotes_a_call, stands_in
from tandem.api.checks.repair.stray_calls import ends_in_a_colon, json_calls_among
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ADMITS, MAY_ORDER, ORDERS, TALKS
from tandem.api.reading.records import are_checked_closely
from tandem.api.reading.sentences import is_a_question, sentences

# JSON that begins a line, and is no call.
_RESULT = re.compile(r'^[ \t]*(?:\[\]|\[\s*[{"]|\{\s*"(?!name")[^"]*"\s*:)', re.MULTILINE)


def at_a_made_up_result(_: Ledger, so_far: Proposal) -> Ending | None:
    """After a call, a model may go on as if it were the tool. What it then writes rests on nothing."""
    return "stop" if _RESULT.search(so_far.after_calls) else None


def _written_in(ledger: Ledger, text: str) -> list[Action]:
    """Up to the first made-up result. A call that the chat itself holds may be a page's, and is not the model's."""
    given = [message.text for message in ledger.request.messages if message.role != "assistant"]
    actions, end = [], 0
    for place, call in json_calls_among(text, ledger.tools):
        if _RESULT.search(text[end : place.start]) or any(stands_in(call, one) for one in given):
            break
        actions.append(ledger.action(mended_call(call, ledger.tools)))
        end = place.stop
    return actions


def _new_among(written: list[Action], made: list[Action]) -> list[Action]:
    new: list[Action] = []
    for action in written:
        if not any(map(action.repeats, [*made, *new])):
            new.append(action)
    return new


def _without_its_opening(ledger: Ledger, words: str) -> tuple[str, str] | None:
    """The words before a call that lacks its markup, and the rest.

    After a colon or in a fence it is an example. So it is where more words follow: a model stops for a result.
    """
    places = [place for place, _ in json_calls_among(words, ledger.tools)]
    if not places:
        return None
    before, after = words[: places[0].start], words[places[0].stop :].strip()
    *lines, last_line = before.rstrip().split("\n")
    is_closed = after.startswith(hermes.CLOSE)
    has_a_stand_in = bool(last_line) and after.split("\n")[0] == last_line  # for its tags, on both sides of it
    is_the_end = not after or has_a_stand_in or _RESULT.match(after) or after.startswith('{"name"')
    stands_alone = not before.rpartition("\n")[2].strip() and not ends_in_a_colon(before)
    if "```" in before or not (is_closed or (stands_alone and is_the_end)):
        return None
    return ("\n".join(lines) if has_a_stand_in else before).rstrip(), words[places[0].start :]


def _meant_in(ledger: Ledger, words: str, text: str) -> list[Action]:
    """After its work, a model may write out that call, or another. And its own question or refusal stands."""
    said = sentences(words)
    if ledger.has_changed_anything() or is_a_question(text) or any(map(is_a_question, said)):
        return []
    if ledger.meanings.any_has(ADMITS, said[-1:]):
        return []
    actions = [action for action in _written_in(ledger, text) if not any(map(action.repeats, ledger.steps))]
    may_change = ledger.task_has(MAY_ORDER) or not ledger.task_has(TALKS)
    return actions if may_change or all(map(ledger.only_looks, actions)) else []


def as_calls(ledger: Ledger, proposal: Proposal) -> Proposal | None:
    words = proposal.words.removesuffix(proposal.after_calls)
    parts = None if ledger.request.response_schema else _without_its_opening(ledger, words)
    earlier = _meant_in(ledger, *parts) if parts else []
    if not earlier and not proposal.calls:
        return None
    made = list(map(ledger.action, proposal.calls))
    actions = _new_among(earlier, made) + made
    actions += _new_among(_written_in(ledger, proposal.after_calls), actions)
    calls = tuple(action.call for action in actions)
    if not ledger.request.parallel_tool_calls:
        calls = proposal.calls or calls[:1]
    return replace(proposal, words=parts[0] if parts else words, calls=calls, after_calls="")


def call_as_text(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """It may be an example, so the model says which."""
    is_written = not proposal.calls and json_calls_among(proposal.words, ledger.tools)
    if is_written and ledger.task_has(ORDERS) and not quotes_a_call(proposal.words, ledger):
        return Objection("That call is only text in your answer, so nothing has run.", ask_once=True)
    return None


CHECK = Check(
    "written_calls",
    "Makes a call of one that lacks its markup, and stops a model that makes up its results.",
    whom="small",
    suits=are_checked_closely,
    cuts_off=at_a_made_up_result,
    mend=as_calls,
    judge=call_as_text,
)

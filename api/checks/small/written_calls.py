"""Calls that a small model writes among its words."""

from dataclasses import replace

from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.repair.mend_calls import mended_call
from tandem.api.checks.repair.quotations import quotes_a_call
from tandem.api.checks.repair.stray_calls import json_calls_among
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import ORDERS
from tandem.api.reading.records import are_checked_closely


def with_later_calls(ledger: Ledger, proposal: Proposal) -> Proposal:
    """After a call it goes on as if it were the tool: with results that it makes up, and with its next calls."""
    if not proposal.after_calls:
        return proposal
    written = json_calls_among(proposal.after_calls, ledger.tools) if ledger.request.parallel_tool_calls else []
    actions = list(map(ledger.action, proposal.calls))
    for action in (ledger.action(mended_call(call, ledger.tools)) for call in written):
        if not any(map(action.repeats, actions)):
            actions.append(action)
    words = proposal.words.removesuffix(proposal.after_calls)
    return replace(proposal, words=words, calls=tuple(action.call for action in actions), after_calls="")


def call_as_text(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """It may be an example, so the model says which."""
    is_written = not proposal.calls and json_calls_among(proposal.words, ledger.tools)
    if is_written and ledger.task_has(ORDERS) and not quotes_a_call(proposal.words, ledger):
        return Objection("That call is only text in your answer, so nothing has run.", ask_once=True)
    return None


CHECK = Check(
    "written_calls",
    "Drops the results that a model makes up after a call, and points out a call that is only text.",
    whom="small",
    suits=are_checked_closely,
    mend=with_later_calls,
    judge=call_as_text,
)

"""A moment in the form that its tool states. Where that has a blank, a model still writes ISO's `T`."""

import re
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import Check, Proposal
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger

_STATED_JOINT = re.compile(r"\b\w{4}-\w\w-\w\w([ T])\w\w:\w\w")  # in a pattern of any language, or in an example
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?")


def _in_the_stated_form(action: Action) -> ToolCall:
    arguments = action.arguments if action.call.has_whole_arguments else {}
    moments = {key: str(one).replace("T", " ") for key, one in arguments.items() if _ISO_MOMENT.fullmatch(str(one))}
    if not moments or set(_STATED_JOINT.findall(f"{action.tool.description} {action.tool.parameters}")) != {" "}:
        return action.call
    return replace(action.call, arguments=to_json(arguments | moments))


def stated_form(ledger: Ledger, proposal: Proposal) -> Proposal:
    return replace(proposal, calls=tuple(_in_the_stated_form(ledger.action(call)) for call in proposal.calls))


CHECK = Check("stated_form", "Writes a moment in the form that its tool states.", whom="small", mend=stated_form)

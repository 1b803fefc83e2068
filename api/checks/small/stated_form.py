"""A moment in the form that its tool states. Where that has a blank, a model still writes ISO's `T`."""

import re
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Tool, ToolCall
from tandem.api.checks.check import Check, Proposal
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger

_STATED_JOINT = re.compile(r"\b\w{4}-\w\w-\w\w([ T])\w\w:\w\w")  # in a pattern of any language, or in an example
_A_STANDARD = re.compile(r"date-time|\bISO|\bRFC")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?")


def _takes_a_blank(tool: Tool, key: str) -> bool:
    """The argument's own schema comes before what the tool says of its others, or of its result."""
    own = str(tool.properties.get(key))
    joints = _STATED_JOINT.findall(own) or _STATED_JOINT.findall(f"{tool.description} {tool.parameters}")
    return set(joints) == {" "} and not _A_STANDARD.search(own)


def _in_the_stated_form(action: Action) -> ToolCall:
    arguments = action.arguments if action.call.has_whole_arguments else {}
    moments = {key: str(value) for key, value in arguments.items() if _ISO_MOMENT.fullmatch(str(value))}
    mended = {key: moment.replace("T", " ") for key, moment in moments.items() if _takes_a_blank(action.tool, key)}
    return replace(action.call, arguments=to_json(arguments | mended)) if mended else action.call


def stated_form(ledger: Ledger, proposal: Proposal) -> Proposal:
    return replace(proposal, calls=tuple(_in_the_stated_form(ledger.action(call)) for call in proposal.calls))


CHECK = Check("stated_form", "Writes a moment in the form that its tool states.", whom="small", mend=stated_form)

"""A look at the list of all groups or the like, in place of a change with a name that the model has coined."""

from collections.abc import Iterator

from tandem.actors.chat.request import Tool, ToolCall, new_call_id
from tandem.api.checks.check import MAX_CALLS_REVIEWED, Calls, Check, Proposal
from tandem.api.checks.small.looks import looking_tools, share_a_subject
from tandem.api.reading.actions import Action
from tandem.api.reading.arguments import role_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.terms import stands_whole_in
from tandem.api.reading.tools import name_words


def _lists(look: Tool, argument: str) -> bool:
    """By its plural, as `list_groups` does `group`. `get_time` lists no times."""
    return not look.properties and share_a_subject(look.name, argument) and argument not in name_words(look.name)


def _arguments_coined(ledger: Ledger, action: Action) -> Iterator[str]:
    """Their values are names that the chat does not hold. One of several words is rather a new thing's title."""
    given = [message.text for message in ledger.request.messages if message.role != "assistant"]
    given.append(f"{action.tool.description} {action.tool.parameters}")
    for key in map(str, action.tool.required):
        value = action.arguments.get(key)
        if not isinstance(value, str) or " " in value or not any(map(str.isalpha, value)):
            continue
        is_a_noun = name_words(key) == {key} and role_of(ledger.meanings, key) != "composed"
        if is_a_noun and not any(stands_whole_in(value, text) for text in given):
            yield key


def list_first(ledger: Ledger, proposal: Proposal) -> Calls:
    """Each list is looked at once. The model may then keep its name, which can be that of something new."""
    seen = {step.call.name for step in ledger.past}
    unseen = [look for look in looking_tools(ledger) if look.name not in seen]
    actions = map(ledger.action, proposal.calls[:MAX_CALLS_REVIEWED])
    changes = (action for action in actions if action.kind == "other" and not ledger.only_looks(action))
    coined = (key for action in changes for key in _arguments_coined(ledger, action))
    lists = (look for key in coined for look in unseen if _lists(look, key))
    return next(((ToolCall(new_call_id(), look.name, "{}"),) for look in lists), ())


CHECK = Check(
    "list_first",
    "Looks at a list of names before the model uses one that it has coined.",
    whom="small",
    look_instead=list_first,
)

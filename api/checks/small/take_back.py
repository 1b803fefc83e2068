"""Optional arguments that nobody has asked for, which a small model fills in all the same."""

import re
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, ToolCall, new_call_id
from tandem.api.checks.check import Calls, Check, Proposal
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import role_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import MAY_BE_UNDONE
from tandem.api.reading.results import Step
from tandem.api.reading.sentences import described
from tandem.api.reading.sources import Sources
from tandem.api.reading.terms import stands_whole_in, terms_of
from tandem.api.reading.tools import choices_of

_NOTHING = ("null", "none", "n/a", "undefined")
_MAX_TRIES = 3  # of one tool


def _optional(action: Action) -> Json:
    return {key: value for key, value in action.arguments.items() if key not in action.tool.required}


def _items(key: str, value: object) -> list[object]:
    return [item for _, item in values_in({key: value}) if item not in (None, "")]


def _stands_for_nothing(sources: Sources, action: Action, key: str, value: object) -> bool:
    if not isinstance(value, str) or value.lower() not in _NOTHING or sources.is_said(value):
        return False
    if value.lower() == "null":  # as a type, as a default or in a description, that is JSON's own
        return value not in choices_of(action.tool, key)
    return not stands_whole_in(value, to_json(action.tool.properties.get(key)))


def without_nothings(ledger: Ledger, proposal: Proposal) -> Proposal:
    sources, calls = Sources(ledger, ledger.whole_wish), []
    for action in map(ledger.action, proposal.calls):
        optional = _optional(action) if action.kind == "other" and action.call.has_whole_arguments else {}
        gone = {key for key, value in optional.items() if _stands_for_nothing(sources, action, key, value)}
        kept = {key: value for key, value in action.arguments.items() if key not in gone}
        calls.append(replace(action.call, arguments=to_json(kept)) if gone else action.call)
    return replace(proposal, calls=tuple(calls))


def _to_drop(sources: Sources, failure: Step) -> set[str]:
    """What the error blames first, if the call's target does not rest on it, and with it all that is made up."""
    naming = [key for key in failure.arguments if role_of(sources.wish.meanings, key) in ("name", "key")]
    names = [failure.arguments[key] for key in naming if failure.arguments[key]]
    in_the_name = terms_of(" ".join(map(str, names)))
    optional = {key: _items(key, value) for key, value in _optional(failure).items() if key not in naming}
    optional = {key: items for key, items in optional.items() if not any(isinstance(one, bool) for one in items)}
    made_up = {key for key, items in optional.items() if not all(map(sources.is_anywhere, items))}
    places = {
        key: found.start()
        for key in failure.arguments
        if (found := re.search(re.escape(key), failure.message.text, re.IGNORECASE))
    }
    blamed = min(places, key=places.__getitem__, default="")
    if names and all(map(sources.is_anywhere, _items("", names))):  # then no other argument narrows it
        items = optional.get(blamed)
        is_idle = items and (
            not any(map(sources.is_said, items))
            or terms_of(str(items)) <= in_the_name | terms_of(str([v for k, v in optional.items() if k != blamed]))
        )
        return made_up | {blamed} if is_idle else set()
    is_held = any(
        sources.is_said(item) and isinstance(item, str)
        for key in optional.keys() - made_up
        for item in optional[key]
        if not isinstance(failure.arguments[key], list)
    )
    return {blamed} if blamed in made_up and is_held else set()


def again_without(ledger: Ledger) -> Calls:
    """After a change has failed over one. Without it, a change that is hard to undo might do more than was meant."""
    last = ledger.steps[-1] if ledger.steps and ledger.steps[-1].place > ledger.spoken_at else None
    if not last or last.kind != "other" or not last.failed or last.result.is_denied:
        return ()
    if ledger.effect(last) != "changes" or not ledger.meanings.has(MAY_BE_UNDONE, described(last.tool)):
        return ()
    sources = Sources(ledger, ledger.whole_wish)
    dropped = _to_drop(sources, last)
    call = ToolCall(
        new_call_id(), last.call.name, to_json({k: v for k, v in last.arguments.items() if k not in dropped})
    )
    tries = [step for step in ledger.steps if step.call.name == call.name and step.failed]
    is_new = dropped and len(tries) < _MAX_TRIES and not any(map(ledger.action(call).repeats, ledger.steps))
    return (call,) if is_new else ()


CHECK = Check(
    "take_back",
    "Tries a failed change, if it is easily undone, without an optional argument that nobody asked for.",
    whom="coached",
    again=again_without,
    mend=without_nothings,
)

"""Optional arguments that nobody has asked for, which a small model fills in all the same."""

import re
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, ToolCall, new_call_id
from tandem.api.checks.check import Calls, Check, Proposal
from tandem.api.reading.actions import Action, values_in
from tandem.api.reading.arguments import role_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.results import Step
from tandem.api.reading.sources import Sources
from tandem.api.reading.terms import terms_of

_NOTHING = ("null", "none", "n/a", "undefined")
_MAX_TRIES = 3  # of one tool


def _optional(action: Action) -> Json:
    return {key: value for key, value in action.arguments.items() if key not in action.tool.required}


def _items(key: str, value: object) -> list[object]:
    return [item for _, item in values_in({key: value}) if item not in (None, "")]


def _is_unasked_in_a_search(ledger: Ledger, sources: Sources, key: str, value: object) -> bool:
    """A text may be a translation or a synonym, so it goes only if the request is in the tools' language."""
    wish = sources.wish
    is_composed = role_of(ledger.meanings, key) == "composed"
    if isinstance(value, bool) or is_composed or all(map(sources.is_anywhere, _items(key, value))):
        return False
    if moment := moment_in(value):  # else it may stand for words such as "last month"
        return wish.choice != "one" and not wish.durations and moment.date() != wish.today
    tools_terms = terms_of(" ".join(f"{tool.name} {tool.description[:200]}" for tool in ledger.tools.values()))
    return isinstance(value, str) and any(len(term) > 3 for term in wish.terms & tools_terms)


def _is_a_search(ledger: Ledger, action: Action) -> bool:
    """A look that needs no argument but the words to search for. Its others are filters."""
    needs = (role_of(ledger.meanings, str(key)) for key in action.tool.required)
    return ledger.only_looks(action) and all(role == "composed" for role in needs)


def without_unasked(ledger: Ledger, proposal: Proposal) -> Proposal:
    sources, calls = Sources(ledger, ledger.whole_wish), []
    for action in map(ledger.action, proposal.calls):
        optional = _optional(action) if action.kind == "other" and action.call.has_whole_arguments else {}
        gone = {
            key
            for key, value in optional.items()
            if str(value).lower() in _NOTHING and value and not sources.is_said(value)
        }
        if optional and _is_a_search(ledger, action):
            gone |= {key for key, value in optional.items() if _is_unasked_in_a_search(ledger, sources, key, value)}
        kept = {key: value for key, value in action.arguments.items() if key not in gone}
        calls.append(replace(action.call, arguments=to_json(kept)) if gone else action.call)
    return replace(proposal, calls=tuple(calls))


def _to_drop(sources: Sources, failure: Step) -> set[str]:
    """What the error blames first, if the call's target does not rest on it, and with it all that is made up."""
    naming = [key for key in failure.arguments if role_of(sources.wish.meanings, key) in ("name", "key")]
    names = [failure.arguments[key] for key in naming if failure.arguments[key]]
    in_the_name = terms_of(" ".join(map(str, names)))
    optional = {key: _items(key, value) for key, value in _optional(failure).items() if key not in naming}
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
    """After a change has failed over one."""
    last = ledger.steps[-1] if ledger.steps and ledger.steps[-1].place > ledger.spoken_at else None
    if not last or last.kind != "other" or not last.failed or last.result.is_denied or ledger.only_looks(last):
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
    "Takes an optional argument that nobody asked for out of a search, and tries a failed change without it.",
    whom="small",
    again=again_without,
    mend=without_unasked,
)

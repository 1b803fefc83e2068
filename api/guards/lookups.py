"""Values that only a lookup can give, such as ids and addresses, and the tools that could give them."""

import re
from collections.abc import Iterator

from tandem.actors.chat import Tool
from tandem.api.conductor.abilities import name_words
from tandem.api.guards import wording
from tandem.api.guards.actions import Action
from tandem.api.guards.situation import Situation, telling_words

_IDENTIFIER = re.compile(r"(?:^|_)id$|[a-z]Id$")
_MADE_BY_CALLER = re.compile("request|idempot|correlation|trace|^new", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}")
_HOLDS_AN_ID = re.compile(r"(?:\b|_)(?:id|ID)\b|[a-z]Id\b")
_READ_CHARS = 2_000
_TEXTS = {"body", "title", "message", "text", "subject"}
_RECIPIENTS = {"to", "recipient", "email"}


def guesses(situation: Situation, action: Action) -> Iterator[str]:
    """The arguments that nothing in the chat has given."""
    for key, value in action.arguments.items():
        if key == "amount" and _is_guessed_amount(situation, action, value):
            yield key
        if not isinstance(value, str | int) or value == "":
            continue
        is_an_id = _IDENTIFIER.search(key) and not _MADE_BY_CALLER.search(key)
        is_given_by_others = is_an_id or _ADDRESS.fullmatch(str(value))
        is_made_up = is_given_by_others or wording.PLACEHOLDER.match(str(value))
        is_no_address = key in _RECIPIENTS and "email" in name_words(action.call.name) and "@" not in str(value)
        if (is_made_up and not situation.mentions(str(value))) or is_no_address:
            yield key


def searches_for_nobody(situation: Situation, action: Action) -> str | None:
    """A name to look up, of which no word is in the chat."""
    name = action.arguments.get("name")
    if action.kind != "look" or not isinstance(name, str) or not wording.IS_A_FULL_NAME.fullmatch(name):
        return None
    return None if any(map(situation.mentions, name.split())) else name


def lacks_the_number(situation: Situation, action: Action) -> str | None:
    """The task wants a number in a text, as in "mail them their order number", and the text has none."""
    wanted = wording.REFERS_TO_A_NUMBER.search(situation.task)
    texts = [value for key, value in action.arguments.items() if key in _TEXTS and isinstance(value, str)]
    if not wanted or not texts or not action.is_a_change or re.search(r"\d", "".join(texts)):
        return None
    return None if re.search(r"\bask", situation.task, re.IGNORECASE) else wanted[0]


def _is_guessed_amount(situation: Situation, action: Action, value: object) -> bool:
    """After a lookup, it may have been worked out."""
    if not action.is_a_change or not isinstance(value, int | float) or situation.past:
        return False
    said = re.findall(r"\b\d[\d.,]*", situation.task)
    has_another_number = any(number.rstrip(".,") not in action.call.arguments for number in said)
    if has_another_number or wording.SPELLS_A_NUMBER.search(situation.task):
        return False
    return str(value).removesuffix(".0") not in (number.rstrip(".,") for number in said)


def _needs_an_id(tool: Tool) -> bool:
    return any(_IDENTIFIER.search(str(name)) for name in tool.required)


def needs_a_lookup(tool: Tool) -> bool:
    return _needs_an_id(tool) or any(name in _RECIPIENTS for name in map(str, tool.required))


def next_lookups(situation: Situation) -> tuple[str, ...]:
    """Those not yet made. One that takes an id comes after one that may have given it, and is then the likelier."""
    made = [step for step in situation.steps if step.kind == "look"]
    answered = {step.call.name for step in made if not step.failed}
    fruitless = {step.call.name for step in made if step.failed and not _needs_an_id(situation.tools[step.call.name])}
    left = [name for name in situation.tools_that("look") if name not in answered | fruitless]
    by_id = tuple(name for name in left if _needs_an_id(situation.tools[name]))
    if by_id and any(_HOLDS_AN_ID.search(step.result[:_READ_CHARS]) for step in made if not step.failed):
        return by_id
    if fruitless:  # what the user named is not there
        return ()
    first = tuple(name for name in left if name not in by_id)
    return tuple(name for name in first if _is_promising(situation, name)) or first


def first_lookups(situation: Situation) -> tuple[str, ...]:
    return tuple(name for name in situation.tools_that("look") if not _needs_an_id(situation.tools[name]))


def unused_address(situation: Situation) -> str | None:
    """One that the user has given, and that is in no call."""
    addresses = (address.rstrip(".") for address in _ADDRESS.findall(situation.task))
    return next((one for one in addresses if all(one not in step.call.arguments for step in situation.steps)), None)


def _is_promising(situation: Situation, lookup: str) -> bool:
    return lookup in situation.tools_spoken_of or gives_an_id(situation, lookup)


def gives_an_id(situation: Situation, lookup: str) -> bool:
    """It is about what another tool takes the id of, as find_customer is for customer_id."""
    ids = (str(name) for tool in situation.tools.values() for name in tool.required if _IDENTIFIER.search(str(name)))
    return any(telling_words(lookup) & telling_words(name) for name in ids)

"""Values in a call that a small model has made up, or has taken from an example."""

import re

from tandem.api.checks.small.looks import looking_tools, share_a_subject
from tandem.api.reading.actions import Action
from tandem.api.reading.arguments import is_a_key_by_its_place, keys_and_addresses
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.rows import has_found_nothing
from tandem.api.reading.tools import spelt_out

MARK = "zorbo"  # is in every name of an example, so that none can be taken for the user's
_FOR_AN_ADDRESS = re.compile(r"e-?mail(?:_?address)?$", re.IGNORECASE)


def is_from_an_example(ledger: Ledger, value: object) -> bool:
    """A tool's result may only echo it."""
    given = (message.text for message in ledger.request.messages if message.role in ("system", "user"))
    return MARK in str(value).casefold() and not any(MARK in text.casefold() for text in given)


def is_in_words(value: str) -> bool:
    """Then it is mostly a thing's name, and not its id."""
    return value.isalpha() or (" " in value and not any(map(str.isdigit, value)))


def _is_known(ledger: Ledger, action: Action, value: str) -> bool:
    """A change to what the user has named in words waits for a look, and is stopped if that has not found the name."""
    whole = re.compile(rf"(?<![A-Za-z0-9_]){re.escape(value)}(?![A-Za-z0-9_])", re.IGNORECASE)
    messages = ledger.request.messages
    is_in_vain = all(has_found_nothing(step) and value in step.arguments.values() for step in ledger.steps)
    is_a_name = is_in_words(value) and is_in_vain and not ledger.only_looks(action)
    texts = [
        message.text for message in messages if message.role == "system" or (message.role == "user" and not is_a_name)
    ]
    texts += [step.plain_text for step in ledger.past if not step.failed]
    texts.append(repr(action.tool.parameters if value.isalpha() else ledger.request.tools))
    return any(map(whole.search, texts)) or any(message.has_attachments for message in messages)


def _must_be_looked_up(ledger: Ledger, action: Action, key: str, value: str) -> bool:
    """A model may know `Asia/Tokyo` or `Enter` by itself. A look that nothing could give its id is worth a try."""
    if is_a_key_by_its_place(ledger.meanings, key) and not any(map(str.isdigit, value)):
        return False
    about = key if ledger.only_looks(action) else f"{spelt_out(action.call.name)} {key}"
    looks = (look for look in looking_tools(ledger) if look is not action.tool or key not in look.required)
    has_a_look = any(share_a_subject(look.name, about) for look in looks)
    is_worth_a_try = ledger.only_looks(action) and key in action.tool.required
    return has_a_look or "@" in value or (any(map(str.isdigit, value)) and not is_worth_a_try)


def unknown_references(ledger: Ledger, action: Action) -> dict[str, str]:
    """Ids and addresses, by their arguments."""
    if action.kind != "other":
        return {}
    given = keys_and_addresses(ledger.meanings, action.arguments)
    given = [(key, value) for key, value in given if _must_be_looked_up(ledger, action, key, value)]
    unknown = {key: value for key, value in given if not _is_known(ledger, action, value)}
    texts = {key: value for key, value in action.arguments.items() if isinstance(value, str) and value}
    names = {key: text for key, text in texts.items() if _FOR_AN_ADDRESS.search(key) and "@" not in text}
    return unknown | names if names and not ledger.only_looks(action) else unknown


def guessed_arguments(ledger: Ledger, action: Action) -> set[str]:
    copied = {key for key, value in action.arguments.items() if is_from_an_example(ledger, value)}
    return copied | unknown_references(ledger, action).keys()

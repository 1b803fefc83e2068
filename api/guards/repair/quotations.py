"""Tells a call that the model means from the text of one that it was given."""

import re

from tandem.actors.chat import ToolCall
from tandem.actors.dialects.values import to_json
from tandem.api.facts.ledger import Ledger, squeezed
from tandem.api.guards.repair.stray_calls import calls_in, markup_start

_MAX_PLACES = 64  # looked at in one text
_SLACK_CHARS = 200
# Before a tool's name, in the dialects' markup and in JSON that is itself inside a string.
_NAMING = (
    r"""(?:\bname\\?["']?\s{0,8}[:=]\s{0,8}\\?["']?|function=|<tool_call>\s{0,8}|\[TOOL_CALLS\]|call:|functions\.)"""
)


def stands_in(call: ToolCall, text: str) -> bool:
    """Written as a call, with all of its values."""
    name = re.escape(call.name)
    values = [squeezed(to_json(value)) for value in call.parsed_arguments().values()]
    reach = 2 * len(call.arguments) + _SLACK_CHARS
    places = re.finditer(rf"{_NAMING}{name}\b|\[{name}\(", text)
    for _, found in zip(range(_MAX_PLACES), places, strict=False):
        around = squeezed(text[max(0, found.start() - reach) : found.end() + reach])
        if all(value in around for value in values):
            return True
    return False


def quotes_a_call(words: str, ledger: Ledger) -> bool:
    """Whether the call in these words, whole or broken, is in a text that is not the model's own."""
    given = [message.text for message in ledger.request.messages if message.role != "assistant"]
    found = calls_in(words, ledger.tools)
    if found and any(stands_in(call, text) for call in found.calls for text in given if call.name in text):
        return True
    first_line = words[markup_start(words) or 0 :].strip("`\n ").partition("\n")[0]
    is_a_whole_call = first_line.endswith((")", "}", "</tool_call>"))
    return is_a_whole_call and any(first_line in text for text in given)

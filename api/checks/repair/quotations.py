"""Tells a call that the model means from the text of one that it was given."""

import re
from itertools import islice

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ToolCall
from tandem.api.checks.repair.stray_calls import calls_in, markup_start, unfenced
from tandem.api.reading.ledger import Ledger, squeezed

_MAX_PLACES = 64  # looked at in one text
_SLACK_CHARS = 200
# Before a tool's name: a dialect's markup, or a key of JSON that may itself be inside a string.
_NAMING = r"""(?:(\bname\\?["']\s{0,8}:\s{0,8}\\?["'])|function=|<tool_call>\s{0,8}|\[TOOL_CALLS\]|tool_call>call:)"""
_ARGUMENTS_KEY = re.compile(r"""["'](?:arguments|parameters|args|input)\\?["']""")


def stands_in(call: ToolCall, text: str) -> bool:
    """Written as a call, with all of its values."""
    values = [squeezed(to_json(value)) for value in call.parsed_arguments().values()]
    reach = 2 * len(call.arguments) + _SLACK_CHARS
    for found in islice(re.finditer(rf"{_NAMING}{re.escape(call.name)}\b", text), _MAX_PLACES):
        around = text[max(0, found.start() - reach) : found.end() + reach]
        is_a_call = not found[1] or (_ARGUMENTS_KEY.search(around) and '"description' not in around)
        if is_a_call and all(value in squeezed(around) for value in values):
            return True
    return False


def quotes_a_call(words: str, ledger: Ledger) -> bool:
    """Whether the call in these words, whole or broken, is in a text that is not the model's own."""
    given = [message.text for message in ledger.request.messages if message.role != "assistant"]
    found = calls_in(words, ledger.tools)
    if found and any(stands_in(call, text) for call in found.calls for text in given if call.name in text):
        return True
    # In any other form, such as Python's, it is known by its very characters.
    shown = "".join(unfenced(words[markup_start(words) or 0 :]).split())
    return any(shown in "".join(text.split()) for text in given if shown[:1] in text)

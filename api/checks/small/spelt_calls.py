"""A call in JSON that stays among a small model's words. The user gets what it holds, in plain words."""

import json
from functools import cached_property

import regex

from tandem.api.reading.actions import values_in
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import spelt_out
from tandem.api.reading.words import own_words

MAX_CALL_CHARS = 8_000  # a longer one is passed on as it is

CALL = regex.compile(
    r'\{\s{0,16}"name":\s{0,2}"(?P<name>[\w.-]{1,64})",\s{0,16}"(?P<key>arguments|parameters)":\s{0,2}\{'
)

_BROKEN = regex.compile(r".*(?:\n[ \t}].*)*")  # its line, and those that are indented under it
_ABOUT_JSON = regex.compile(r'(?i)(?<!\.)json|"arguments"')  # a file's suffix says nothing of the answer's form
_ABOUT_AN_API = regex.compile(r"(?i)(?<![a-z])api(?![a-z])")


def may_want_json(ledger: Ledger) -> bool:
    """By terms that are the same in every language."""
    messages = ledger.request.messages
    users = "\n".join(map(own_words, messages))
    owners = "\n".join(message.text for message in messages if message.role == "system")
    return bool(_ABOUT_JSON.search(f"{owners}\n{users}") or _ABOUT_AN_API.search(users))


class SpeltCalls:
    """A word filter. It leaves code alone, and a call that the chat holds or whose tool the user has named."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._held = ""
        self._ticks = 0  # after an odd number of backticks, the text is code

    def __call__(self, text: str, last: bool) -> str:
        self._held += text
        passed = ""
        while (found := CALL.search(self._held, partial=True)) and found[0]:
            passed += self._passed(found.start())
            if (plain := self._call_in_words(last)) is None:
                return passed
            passed += plain
        return passed + self._passed(len(self._held))

    def _passed(self, chars: int) -> str:
        text, self._held = self._held[:chars], self._held[chars:]
        self._ticks += text.count("`")
        return text

    def _call_in_words(self, last: bool) -> str | None:
        """Of the call with which the held text begins. None until it is known how that ends."""
        head = CALL.match(self._held)
        if self._ticks % 2 or (head and self._is_meant(head["name"])):
            return self._passed(1)
        try:
            call, end = json.JSONDecoder().raw_decode(self._held)
        except (ValueError, RecursionError):
            if len(self._held) > MAX_CALL_CHARS or (last and '"name"' not in self._held):
                return self._passed(1)
            if not last:
                return None
            self._held = _BROKEN.sub("", self._held, count=1)
            return ""
        assert head
        if call.keys() != {"name", head["key"]} or not isinstance(call[head["key"]], dict):
            return self._passed(1)
        self._held = self._held[end:]
        values = ", ".join(f"{spelt_out(key)} {value}" for key, value in values_in(call[head["key"]]))
        return f"{spelt_out(head['name']).capitalize()}: {values}".removesuffix(": ")

    def _is_meant(self, name: str) -> bool:
        """Before any work, a tool that the model does not have is the matter of its answer."""
        ledger = self._ledger
        if name not in ledger.tools and not ledger.steps:
            return True
        is_named = name != spelt_out(name) and name in ledger.task  # `read` is also a word
        return is_named or name in self._quoted_tools

    @cached_property
    def _quoted_tools(self) -> set[str]:
        texts = (message.text for message in self._ledger.request.messages if message.role != "assistant")
        return {found["name"] for text in texts for found in CALL.finditer(text)}

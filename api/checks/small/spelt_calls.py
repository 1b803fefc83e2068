"""A call in JSON that stays among a small model's words. The user gets what it holds, in plain words."""

import json
from functools import cached_property

import regex

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json
from tandem.api.checks.repair.stray_calls import ends_in_a_colon
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import spelt_out
from tandem.api.reading.words import own_words

MAX_CALL_CHARS = 8_000  # a longer one is passed on as it is
MAX_CALL_BRACKETS = 100  # and so is one with more of these

CALL = regex.compile(
    r'\{\s{0,16}"name":\s{0,2}"(?P<name>[\w.-]{1,64})",\s{0,16}"(?P<key>arguments|parameters)":\s{0,2}\{'
)

_CONTEXT_CHARS = 1_000
_IN_DATA_OR_CODE = regex.compile(r'(?:\[|"\s?:|\},)\s*\Z|^(?: {4}|\t)[ \t]*\Z', regex.MULTILINE)
_ABOUT_JSON = regex.compile(r"(?i)(?<!\.)json|(?<![a-z])api(?![a-z])")  # a file's suffix says nothing of the answer


def may_want_json(ledger: Ledger) -> bool:
    """By terms that are the same in every language."""
    return any(_ABOUT_JSON.search(own_words(message)) for message in ledger.request.messages)


def _listed(values: Json) -> str:
    return ", ".join(f"{spelt_out(key)} {_plain(value)}" for key, value in values.items() if value not in (None, []))


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return f"({_listed(value)})"
    if isinstance(value, list):
        return " / ".join(map(_plain, value))
    return value if isinstance(value, str) else to_json(value)


class SpeltCalls:
    """A word filter. It leaves code and data alone, and a call that the chat holds or whose tool the user has named."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._is_past_the_work = ledger.has_changed_anything()
        self._held = ""
        self._before = ""  # the end of the text before that, without the calls
        self._fences = 0

    def __call__(self, text: str, last: bool) -> str:
        self._held += text
        passed = ""
        while (found := CALL.search(self._held, partial=True)) and found[0]:
            passed += self._let_go(found.start())
            if (plain := self._in_words(last)) is None:
                return passed
            passed += plain
        return passed + self._let_go(len(self._held))

    def _let_go(self, chars: int) -> str:
        text, self._held = self._held[:chars], self._held[chars:]
        self._fences += (self._before[-2:] + text).count("```")
        self._before = (self._before + text)[-_CONTEXT_CHARS:]
        return text

    def _as_it_is(self) -> str:
        """The search goes on after its first brace."""
        return self._let_go(1)

    def _in_words(self, last: bool) -> str | None:
        """Of the call with which the held text begins. None until it is known how that ends."""
        head, text = CALL.match(self._held), self._held[:MAX_CALL_CHARS]
        if self._is_in_code_or_data() or (head and self._is_meant(head["name"])):
            return self._as_it_is()
        try:
            call, end = json.JSONDecoder().raw_decode(text)
        except json.JSONDecodeError as error:
            return self._unfinished(error, last) if len(text) < MAX_CALL_CHARS else self._as_it_is()
        except (ValueError, RecursionError):
            return self._as_it_is()
        is_deep = sum(map(text[:end].count, "[{")) > MAX_CALL_BRACKETS
        if not head or is_deep or call.keys() != {"name", head["key"]} or not isinstance(call[head["key"]], dict):
            return self._as_it_is()
        self._held = self._held[end:]
        if self._is_an_afterthought(head["name"]):
            return ""
        return f"{spelt_out(head['name']).capitalize()}: {_listed(call[head['key']])}".removesuffix(": ")

    def _unfinished(self, error: json.JSONDecodeError, last: bool) -> str | None:
        """One that the answer's end has cut is left out. Nothing tells where any other broken one ends."""
        if not last:
            return None
        is_cut = error.pos >= len(self._held.rstrip()) or error.msg.startswith("Unterminated string")
        if not is_cut or '"name"' not in self._held:
            return self._as_it_is()
        self._held = ""
        return ""

    def _is_in_code_or_data(self) -> bool:
        ticks = self._before.rpartition("\n")[2].count("`")
        return bool(self._fences % 2 or ticks % 2 or _IN_DATA_OR_CODE.search(self._before))

    def _is_an_afterthought(self, name: str) -> bool:
        """After its work, a model may write out that call, or another. After a colon, it shows that to the user."""
        begins_a_line = self._before.endswith("\n") or not self._before
        has_run = any(step.call.name == name and not step.failed for step in self._ledger.steps)
        return (self._is_past_the_work or has_run) and begins_a_line and not ends_in_a_colon(self._before)

    def _is_meant(self, name: str) -> bool:
        if name not in self._ledger.tools:
            return not (self._is_an_afterthought(name) and self._before and '"arguments"' in self._held[:128])
        is_named = name != spelt_out(name) and name in self._ledger.task  # `read` is also a word
        return is_named or name in self._quoted_tools

    @cached_property
    def _quoted_tools(self) -> set[str]:
        texts = (message.text for message in self._ledger.request.messages if message.role != "assistant")
        return {found["name"] for text in texts for found in CALL.finditer(text)}

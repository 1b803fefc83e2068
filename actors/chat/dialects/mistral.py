"""Mistral: `[TOOL_CALLS]`, in the three forms that its tokenizers have had."""

import hashlib
from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect, Reasoning
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, arguments_schema
from tandem.actors.chat.dialects.json_calls import json_list_rule, read_json_calls, write_json_list
from tandem.actors.chat.dialects.reader import Parser, Reader, pattern
from tandem.actors.chat.dialects.values import JSON, to_json
from tandem.actors.chat.request import Tool

THINK_BRACKETS = Reasoning("[THINK]", "[/THINK]", padding="")

_OPEN = "[TOOL_CALLS]"
_HEAD = pattern(r"\s*([^\s\[{]+)\s*(?:\[CALL_ID\]\w*)?\[ARGS\]")
_ID_CHARS = 9
_ID_RULE = f"/[a-zA-Z0-9]{{{_ID_CHARS}}}/"
_ID_KEY = ', "id": "'
_QUOTE = '"'


class Mistral(Dialect):
    name = "mistral"
    call_signature = r"\[TOOL_CALLS\]probe\[ARGS\]"
    openings = (_OPEN,)
    tags = ("[CALL_ID]", "[ARGS]")

    def write_calls(self, calls: Sequence[Call]) -> str:
        return "".join(f"{_OPEN}{call.name}{self._write_id(call)}[ARGS]{to_json(call.arguments)}" for call in calls)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        if head := (yield from reader.take(_HEAD)):
            sink.begin(head[1])
            yield from JSON.read_object(reader, sink.write)
        else:
            yield from read_json_calls(reader, sink)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        between = f"{self._id_rule(grammar)} {grammar.text('[ARGS]')}"
        call = grammar.one_of(
            f"{grammar.text(tool.name)} {between} {grammar.json(arguments_schema(tool))}" for tool in tools
        )
        return grammar.repeated(f"{grammar.text(_OPEN)} {call}", "", max_calls)

    def call_id(self, given: str) -> str:
        """Its templates refuse any id but one of nine letters and digits."""
        if len(given) == _ID_CHARS and given.isascii() and given.isalnum():
            return given
        return hashlib.sha256(given.encode(errors="replace")).hexdigest()[:_ID_CHARS]

    def _write_id(self, call: Call) -> str:
        return ""

    def _id_rule(self, grammar: Grammar) -> str:
        return ""


class MistralWithIds(Mistral):
    """Mistral Small 3.2."""

    call_signature = r"\[TOOL_CALLS\]probe\[CALL_ID\]"

    def _write_id(self, call: Call) -> str:
        return "[CALL_ID]" + self.call_id(call.id)

    def _id_rule(self, grammar: Grammar) -> str:
        return f"({grammar.text('[CALL_ID]')} {_ID_RULE})?"


class MistralList(Mistral):
    """Mistral Nemo and those before it."""

    call_signature = r'\[TOOL_CALLS\] ?\[\{"name": "probe"'
    lists_calls = True

    def write_calls(self, calls: Sequence[Call]) -> str:
        return _OPEN + write_json_list(calls)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        call_id = f"({grammar.text(_ID_KEY)} {_ID_RULE} {grammar.text(_QUOTE)})?"
        return f'{grammar.text(_OPEN)} " "? {json_list_rule(grammar, tools, max_calls, call_id)}'

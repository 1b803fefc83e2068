"""Granite 3: `<|tool_call|>` and a JSON list. When it thinks, its answer comes between `<response>` tags."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.dialects.json_calls import json_list_rule, read_json_calls, write_json_list
from tandem.actors.chat.dialects.reader import Parser, Reader
from tandem.actors.chat.request import Tool

_OPEN = "<|tool_call|>"


class Granite(Dialect):
    name = "granite"
    call_signature = r'<\|tool_call\|>\s*\[[^<]*"probe"'
    prompt_signature = r"<\|tool_call\|>[^<]*JSON list"
    openings = (_OPEN,)
    lists_calls = True
    after_reasoning = ("<response>", "</response>")

    def write_calls(self, calls: Sequence[Call]) -> str:
        return _OPEN + write_json_list(calls)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        return read_json_calls(reader, sink)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        return f"{grammar.text(_OPEN)} {json_list_rule(grammar, tools, max_calls)}"

"""Llama 3: the whole answer is a JSON object, with no marker around it."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.dialects.json_calls import json_call_rule, read_json_call, write_json_call
from tandem.actors.chat.dialects.reader import Parser, Reader, pattern
from tandem.actors.chat.request import Tool

_NEXT_CALL = pattern(r"[\s;]*(?=\{)")


class Llama(Dialect):
    name = "llama"
    call_signature = r'\{"name": "probe", "parameters": \{'
    openings = ("<|python_tag|>",)
    turn_endings = ("<|eom_id|>",)
    bare_call = r'\s*\{\s*"(?:name|type)"'
    max_calls = 1

    def write_calls(self, calls: Sequence[Call]) -> str:
        return "; ".join(write_json_call(call, "parameters") for call in calls)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        """Only its name tells a call from an answer in JSON."""
        yield from read_json_call(reader, sink, known_only=True)
        while (yield from reader.take(_NEXT_CALL)):
            yield from read_json_call(reader, sink, known_only=True)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        return json_call_rule(grammar, tools, "parameters")

"""Hermes: a JSON object between `<tool_call>` tags. Also Qwen 2.5 and 3, SmolLM3 and Granite 4."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.dialects.json_calls import json_call_rule, read_json_calls, write_json_call
from tandem.actors.chat.dialects.reader import Parser, Reader, pattern
from tandem.actors.chat.request import Tool

OPEN = "<tool_call>"
CLOSE = "</tool_call>"
CLOSING = pattern(CLOSE)


class Hermes(Dialect):
    name = "hermes"
    call_signature = r'<tool_call>\s*\{[^<]*"name": ?"probe"'
    prompt_signature = r'(?s)<tool_call>.*"arguments"'
    openings = (OPEN,)
    tags = (CLOSE,)

    def write_calls(self, calls: Sequence[Call]) -> str:
        return "\n".join(f"{OPEN}\n{write_json_call(call)}\n{CLOSE}" for call in calls)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        yield from read_json_calls(reader, sink)
        yield from reader.expect_closing(CLOSING)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        parts = [grammar.text(OPEN + "\n"), json_call_rule(grammar, tools), grammar.text("\n" + CLOSE)]
        return grammar.repeated(" ".join(parts), "\n", max_calls)

    def write_result(self, output: str) -> str:
        return f"<tool_response>\n{output}\n</tool_response>"

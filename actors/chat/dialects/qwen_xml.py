"""Qwen3-Coder and Qwen3.5: `<function=NAME>` and `<parameter=KEY>` between `<tool_call>` tags."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, property_schemas
from tandem.actors.chat.dialects.hermes import CLOSE, CLOSING, OPEN
from tandem.actors.chat.dialects.json_calls import read_json_calls
from tandem.actors.chat.dialects.reader import END, GAP, Parser, Reader, pattern
from tandem.actors.chat.dialects.tagged_values import argument_types, read_tagged_value, tagged_value_rule, write_text
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Tool

_FUNCTION = pattern(r"\s*<function=([^<>\n]+)>")
_FUNCTION_END = pattern(r"\s*</function>")
_PARAMETER = pattern(r"\s*<parameter=([^<>\n]+)>")
_LINE_BREAK = pattern(r"\n")
# A closing tag ends a value only where the call goes on after it, so a value may hold one.
_NEXT = rf"<parameter=[^<>\n]{{1,256}}>|</function>{GAP}(?:{CLOSE}|<function=|{END})"
# The last value's tag is often left out.
_CALL_END = rf"</function>{GAP}(?:{END}|{CLOSE}{GAP}(?:{END}|{OPEN}))"
_VALUE_END = pattern(rf"\n?</parameter>(?={GAP}(?:{_NEXT}))|\n?(?={_CALL_END})")


class QwenXml(Dialect):
    name = "qwen-xml"
    call_signature = r"<tool_call>\s*<function=probe>"
    prompt_signature = r"<tool_call>\s*<function="
    openings = (OPEN,)
    tags = (CLOSE, "</function>", "</parameter>")

    def write_calls(self, calls: Sequence[Call]) -> str:
        lines = []
        for call in calls:
            lines += [OPEN, f"<function={call.name}>"]
            for key, value in call.arguments.items():
                lines += [f"<parameter={key}>", write_text(value), "</parameter>"]
            lines += ["</function>", CLOSE]
        return "\n".join(lines)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        if not (yield from reader.peek(_FUNCTION)):
            yield from read_json_calls(reader, sink)  # these models fall back on their predecessors' form
        while function := (yield from reader.take(_FUNCTION)):
            yield from _read_function(reader, sink, function[1])
        yield from reader.expect_closing(CLOSING)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        function = grammar.one_of(_function_rule(grammar, tool) for tool in tools)
        parts = [grammar.text(OPEN + "\n"), function, grammar.text("</function>\n" + CLOSE)]
        return grammar.repeated(" ".join(parts), "\n", max_calls)


def _read_function(reader: Reader, sink: CallSink, name: str) -> Parser[None]:
    sink.begin(name)
    sink.write("{")
    separator = ""
    while parameter := (yield from reader.take(_PARAMETER)):
        sink.write(f"{separator}{to_json(parameter[1])}: ")
        yield from reader.take(_LINE_BREAK)
        types = argument_types(sink.tools.get(name), parameter[1])
        yield from read_tagged_value(reader, _VALUE_END, types, sink.write)
        separator = ", "
    yield from reader.expect(_FUNCTION_END)
    sink.write("}")


def _function_rule(grammar: Grammar, tool: Tool) -> str:
    members = {}
    for key, schema in property_schemas(tool).items():
        opening = grammar.text(f"<parameter={key}>\n")
        members[key] = f"{opening} " + tagged_value_rule(grammar, schema, "\n</parameter>\n")
    return grammar.text(f"<function={tool.name}>\n") + " " + grammar.members(members, tool.required, "")

"""GLM: a name, then `<arg_key>` and `<arg_value>` pairs, between `<tool_call>` tags."""

from collections.abc import Sequence
from typing import ClassVar

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, property_schemas
from tandem.actors.chat.dialects.hermes import CLOSE, CLOSING, OPEN
from tandem.actors.chat.dialects.reader import END, GAP, Parser, Reader, pattern
from tandem.actors.chat.dialects.tagged_values import argument_types, read_tagged_value, tagged_value_rule, write_text
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Tool

_NAME = pattern(r"\s*([^\s<{\[]+)\s*(?=<)")
_KEY = pattern(r"\s*<arg_key>([^<>]+)</arg_key>\s*<arg_value>")
# A closing tag ends a value only where the call goes on after it, so a value may hold one.
_VALUE_END = pattern(rf"</arg_value>(?={GAP}(?:<arg_key>[^<>]{{1,256}}</arg_key>|{CLOSE}|{END}))")


class Glm(Dialect):
    name = "glm"
    call_signature = r"<tool_call>probe<arg_key>"
    openings = (OPEN,)
    tags = (CLOSE, "<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>")
    turn_endings = ("<|observation|>",)
    gap: ClassVar[str] = ""  # between its tags

    def write_calls(self, calls: Sequence[Call]) -> str:
        parts = []
        for call in calls:
            parts.append(OPEN + call.name)
            for key, value in call.arguments.items():
                parts += [f"<arg_key>{key}</arg_key>", f"<arg_value>{write_text(value)}</arg_value>"]
            parts.append(CLOSE)
        return self.gap.join(parts)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        name = (yield from reader.expect(_NAME))[1]
        sink.begin(name)
        sink.write("{")
        separator = ""
        while key := (yield from reader.take(_KEY)):
            sink.write(f"{separator}{to_json(key[1])}: ")
            types = argument_types(sink.tools.get(name), key[1])
            yield from read_tagged_value(reader, _VALUE_END, types, sink.write)
            separator = ", "
        sink.write("}")
        yield from reader.expect_closing(CLOSING)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        call = grammar.one_of(self._call_rule(grammar, tool) for tool in tools)
        return grammar.repeated(f"{grammar.text(OPEN)} {call} {grammar.text(CLOSE)}", self.gap, max_calls)

    def _call_rule(self, grammar: Grammar, tool: Tool) -> str:
        members = {}
        for key, schema in property_schemas(tool).items():
            opening = grammar.text(f"<arg_key>{key}</arg_key>{self.gap}<arg_value>")
            members[key] = f"{opening} " + tagged_value_rule(grammar, schema, "</arg_value>" + self.gap)
        return grammar.text(tool.name + self.gap) + " " + grammar.members(members, tool.required, "")


class SpacedGlm(Glm):
    """GLM 4.5 and 4.6, with each tag on its own line."""

    call_signature = r"<tool_call>probe\s+<arg_key>"
    gap = "\n"

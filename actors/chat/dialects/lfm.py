"""LFM: a Python list of calls with keyword arguments, between `<|tool_call_start|>` and `<|tool_call_end|>`."""

from collections.abc import Sequence
from typing import Any

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, property_schemas
from tandem.actors.chat.dialects.json_calls import read_json_calls
from tandem.actors.chat.dialects.reader import Parser, Reader, Write, pattern
from tandem.actors.chat.dialects.tagged_values import allowed_types
from tandem.actors.chat.dialects.values import (
    CLOSE_BRACKET,
    COMMA,
    OPEN_BRACKET,
    Syntax,
    read_quoted,
    read_string_key,
    to_json,
    within_string,
)
from tandem.actors.chat.request import Tool

_OPEN = "<|tool_call_start|>"
_CLOSE = "<|tool_call_end|>"
_CLOSING = pattern(r"<\|tool_call_end\|>")
_JSON_CALLS = pattern(r"[\s\[]*\{")
_NAME = pattern(r"\s*([^\s(),\[\]]+)\(")
_KEYWORD = pattern(r"\s*([^\s=(),]+)\s*=")
_CALL_END = pattern(r"\s*\)")
_QUOTE = pattern("[\"']")


def _read_string(reader: Reader, write: Write) -> Parser[bool]:
    quote = yield from reader.take(_QUOTE)
    if quote:
        write('"')
        yield from read_quoted(reader, quote[0], within_string(write))
        write('"')
    return bool(quote)


PYTHON = Syntax(_read_string, lambda reader: read_string_key(reader, _read_string))


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_json(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return to_json(value) if isinstance(value, str) else repr(value)


class Lfm(Dialect):
    name = "lfm"
    call_signature = r"<\|tool_call_start\|>\[probe\("
    prompt_signature = r"List of tools: (?:<\|tool_list_start\|>)?\["
    openings = (_OPEN,)
    tags = (_CLOSE,)
    lists_calls = True

    def write_calls(self, calls: Sequence[Call]) -> str:
        written = []
        for call in calls:
            arguments = ", ".join(f"{key}={_literal(value)}" for key, value in call.arguments.items())
            written.append(f"{call.name}({arguments})")
        return f"{_OPEN}[{', '.join(written)}]{_CLOSE}"

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        if (yield from reader.peek(_JSON_CALLS)):  # as it writes them when a system prompt asks for JSON
            yield from read_json_calls(reader, sink)
        else:
            yield from reader.expect(OPEN_BRACKET)
            yield from _read_call(reader, sink)
            while (yield from reader.take(COMMA)):
                yield from _read_call(reader, sink)
            yield from reader.expect(CLOSE_BRACKET)
        yield from reader.expect_closing(_CLOSING)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        call = grammar.one_of(_call_rule(grammar, tool) for tool in tools)
        return f"{grammar.text(_OPEN + '[')} {grammar.repeated(call, ', ', max_calls)} {grammar.text(']' + _CLOSE)}"


def _read_call(reader: Reader, sink: CallSink) -> Parser[None]:
    sink.begin((yield from reader.expect(_NAME))[1])
    sink.write("{")
    separator = ""
    while not (yield from reader.take(_CALL_END)):
        if separator:
            yield from reader.expect(COMMA)
        keyword = yield from reader.expect(_KEYWORD)
        sink.write(f"{separator}{to_json(keyword[1])}: ")
        yield from PYTHON.read_value(reader, sink.write)
        separator = ", "
    sink.write("}")


def _call_rule(grammar: Grammar, tool: Tool) -> str:
    """JSON's strings, numbers and structures are Python's too."""
    members = {}
    for key, schema in property_schemas(tool).items():
        value = grammar.json(schema)
        if allowed_types(schema) == {"boolean"}:
            value = grammar.one_of([value, '"True"', '"False"'])
        members[key] = f"{grammar.text(key + '=')} {value}"
    return f'{grammar.text(tool.name + "(")} {grammar.members(members, tool.required, ", ")} ")"'

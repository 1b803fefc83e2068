"""A call as a JSON object with a name and arguments, which several dialects put between markers of their own."""

from collections.abc import Sequence
from typing import Any

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, arguments_schema
from tandem.actors.chat.dialects.reader import MalformedError, Parser, Reader
from tandem.actors.chat.dialects.values import (
    CLOSE_BRACE,
    CLOSE_BRACKET,
    COMMA,
    JSON,
    OPEN_BRACE,
    OPEN_BRACKET,
    from_json,
    to_json,
)
from tandem.actors.chat.request import Tool

_ARGUMENT_KEYS = ("arguments", "parameters")


def write_json_call(call: Call, arguments_key: str = "arguments") -> str:
    return to_json({"name": call.name, arguments_key: call.arguments})


def write_json_list(calls: Sequence[Call]) -> str:
    return "[" + ", ".join(map(write_json_call, calls)) + "]"


def json_call_rule(grammar: Grammar, tools: Sequence[Tool], arguments_key: str = "arguments", more: str = "") -> str:
    """`more` is an expression for what follows the arguments."""
    alternatives = []
    for tool in tools:
        head = grammar.text(f'{{"name": {to_json(tool.name)}, "{arguments_key}": ')
        alternatives.append(f'{head} {grammar.json(arguments_schema(tool))} {more} "}}"')
    return grammar.one_of(alternatives)


def json_list_rule(grammar: Grammar, tools: Sequence[Tool], max_calls: int, more: str = "") -> str:
    return f'"[" {grammar.repeated(json_call_rule(grammar, tools, more=more), ", ", max_calls)} "]"'


def read_json_calls(reader: Reader, sink: CallSink) -> Parser[None]:
    """One call, or a list of them."""
    if not (yield from reader.take(OPEN_BRACKET)):
        yield from read_json_call(reader, sink)
        return
    yield from read_json_call(reader, sink)
    while (yield from reader.take(COMMA)):
        yield from read_json_call(reader, sink)
    yield from reader.expect(CLOSE_BRACKET)


def read_json_call(reader: Reader, sink: CallSink, *, known_only: bool = False) -> Parser[None]:
    """The arguments stream if the name comes before them, as it nearly always does."""
    fields: dict[str, Any] = {}
    streamed = False
    yield from reader.expect(OPEN_BRACE)
    while True:
        key = yield from JSON.read_key(reader)
        is_next = key in _ARGUMENT_KEYS and "name" in fields and not streamed
        if is_next and (yield from reader.peek(OPEN_BRACE)):
            _begin(sink, fields["name"], known_only)
            yield from JSON.read_object(reader, sink.write)
            streamed = True
        else:
            fields[key] = yield from JSON.read_whole(reader)
        if not (yield from reader.take(COMMA)):
            break
    yield from reader.expect(CLOSE_BRACE)
    if not streamed:
        arguments = _arguments_among(fields)
        _begin(sink, fields.get("name"), known_only)
        sink.write(to_json(arguments))


def _begin(sink: CallSink, name: Any, known_only: bool) -> None:
    if not isinstance(name, str) or (known_only and name not in sink.tools):
        raise MalformedError
    sink.begin(name)


def _arguments_among(fields: dict[str, Any]) -> Any:
    arguments = fields.get("arguments", fields.get("parameters")) or {}
    if isinstance(arguments, str):
        arguments = from_json(arguments)
    if not isinstance(arguments, dict):
        raise MalformedError
    return arguments

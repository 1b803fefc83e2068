"""Gemma 4: `call:NAME{key:value}`, with bare keys, and strings between `<|"|>` tokens in which nothing is escaped."""

from collections.abc import Sequence
from typing import Any

from tandem.actors.chat.dialects.base import Call, Dialect, Reasoning
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, arguments_schema, as_schema
from tandem.actors.chat.dialects.reader import END, GAP, Parser, Reader, Write, pattern
from tandem.actors.chat.dialects.tagged_values import allowed_types, alternatives_of, referenced
from tandem.actors.chat.dialects.values import Syntax, to_json, within_string
from tandem.actors.chat.request import Json, Tool

THOUGHT_CHANNEL = Reasoning("<|channel>thought", "<channel|>")

_OPEN = "<|tool_call>"
_CLOSE = "<tool_call|>"
_QUOTE = '<|"|>'
_CLOSING = pattern(r"<tool_call\|>")
_NAME = pattern(r"\s*call:([^\s{]+)(?=\{)")
_KEY = pattern(r'\s*+(?:<\|"\|>([^<]*)<\|"\|>\s*|([^:{}<]+)):')
_STRING_START = pattern(r'<\|"\|>')
# The token ends a string only where the call goes on after it, so a string may hold one.
_STRING_END = pattern(rf'<\|"\|>(?=[\s\]}}]{{0,256}}(?:,|\}}{GAP}(?:<tool_call\|>|{END})))')
_MAX_RULE_DEPTH = 6  # a schema that refers to itself is unrolled this far
_ANY_TYPE = ("string", "number", "boolean", "null", "array", "object")


def _read_string(reader: Reader, write: Write) -> Parser[bool]:
    if not (yield from reader.take(_STRING_START)):
        return False
    write('"')
    yield from reader.until(_STRING_END, within_string(write))
    write('"')
    return True


def _read_key(reader: Reader) -> Parser[str]:
    key = yield from reader.expect(_KEY)
    return key[1] or (key[2] or "").strip()


_SYNTAX = Syntax(_read_string, _read_key)


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_literal(value[key])}" for key in sorted(value, key=str.lower)) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_literal, value)) + "]"
    return _QUOTE + value + _QUOTE if isinstance(value, str) else to_json(value)


class Gemma(Dialect):
    name = "gemma"
    call_signature = r"<\|tool_call>call:probe\{"
    openings = (_OPEN,)
    tags = (_CLOSE, _QUOTE)
    turn_endings = ("<|tool_response>", "<turn|>")

    def write_calls(self, calls: Sequence[Call]) -> str:
        return "".join(f"{_OPEN}call:{call.name}{_literal(call.arguments)}{_CLOSE}" for call in calls)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        sink.begin((yield from reader.expect(_NAME))[1])
        yield from _SYNTAX.read_object(reader, sink.write)
        yield from reader.expect_closing(_CLOSING)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        calls = []
        for tool in tools:
            schema = arguments_schema(tool)
            calls.append(f"{grammar.text('call:' + tool.name)} {_ValueRules(grammar, schema).of_object(schema, 0)}")
        block = f"{grammar.text(_OPEN)} {grammar.one_of(calls)} {grammar.text(_CLOSE)}"
        return grammar.repeated(block, "", max_calls)


class _ValueRules:
    """A schema in Gemma's syntax. Types, choices and members are held; a string's length and pattern are not."""

    def __init__(self, grammar: Grammar, root: Json) -> None:
        self._grammar = grammar
        self._root = root
        self._made: dict[tuple[str, int], str] = {}

    def of_value(self, schema: Json, depth: int) -> str:
        key = (to_json(schema), depth)
        if key not in self._made:
            self._made[key] = self._grammar.one_of(self._alternatives(schema, depth))
        return self._made[key]

    def of_object(self, schema: Json, depth: int) -> str:
        properties = as_schema(schema.get("properties"))
        if not properties and schema.get("additionalProperties") is not False:
            value = self.of_value(as_schema(schema.get("additionalProperties")), depth + 1)
            member = self._grammar.rule(rf'/[\w-]+/ ":" {value}')
            return f'"{{" ({member} ("," {member})*)? "}}"'
        members = {
            key: f"{self._grammar.text(key + ':')} {self.of_value(as_schema(properties[key]), depth + 1)}"
            for key in sorted(properties, key=str.lower)  # as its template writes them
        }
        return f'"{{" {self._grammar.members(members, schema.get("required") or [], ",")} "}}"'

    def _alternatives(self, schema: Json, depth: int) -> list[str]:
        if depth > _MAX_RULE_DEPTH:
            return [self._of_type(name, {}, depth) for name in ("string", "number", "boolean", "null")] + ['"[]"']
        if "$ref" in schema:
            return [self.of_value(referenced(schema, self._root), depth + 1)]
        if "const" in schema or schema.get("enum"):
            return [self._grammar.text(_literal(value)) for value in schema.get("enum") or [schema["const"]]]
        if "type" not in schema and (alternatives := alternatives_of(schema)):
            return [self.of_value(as_schema(alternative), depth + 1) for alternative in alternatives]
        return [self._of_type(name, schema, depth) for name in sorted(allowed_types(schema)) or _ANY_TYPE]

    def _of_type(self, name: str, schema: Json, depth: int) -> str:
        if name == "string":
            return f"{self._grammar.text(_QUOTE)} {self._grammar.any_text_until(_QUOTE)}"
        if name == "object":
            return self.of_object(schema, depth)
        if name == "array":
            item = self.of_value(as_schema(schema.get("items")), depth + 1)
            return f'"[" ({item} ("," {item})*)? "]"'
        bounds = {key: schema[key] for key in ("minimum", "maximum") if key in schema}
        return self._grammar.json({"type": name} | bounds)

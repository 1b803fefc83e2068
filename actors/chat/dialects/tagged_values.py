"""Arguments as plain text between tags, where only the schema says whether `42` is a number."""

from typing import Any

import regex

from tandem.actors.chat.dialects.grammar import Grammar, as_schema
from tandem.actors.chat.dialects.reader import MalformedError, Parser, Reader, Write
from tandem.actors.chat.dialects.values import from_json, to_json, within_string
from tandem.actors.chat.request import Json, Tool

_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def allowed_types(schema: Any, root: Json | None = None, depth: int = 0) -> set[str]:
    """Empty if the schema does not say."""
    if not isinstance(schema, dict) or depth > 8:
        return set()
    root = root or schema
    if "const" in schema or isinstance(schema.get("enum"), list):
        return {_TYPE_NAMES[type(value)] for value in schema.get("enum") or [schema.get("const")]}
    if declared := schema.get("type"):
        return set(map(str, declared)) if isinstance(declared, list) else {str(declared)}
    alternatives = [*alternatives_of(schema)]
    if "$ref" in schema:
        alternatives.append(referenced(schema, root))
    return {name for alternative in alternatives for name in allowed_types(alternative, root, depth + 1)}


def argument_types(tool: Tool | None, key: str) -> set[str]:
    """An argument that no schema describes is text."""
    if tool is None or key not in tool.properties:
        return {"string"}
    return allowed_types(tool.properties[key], tool.parameters)


def alternatives_of(schema: Json) -> list[Any]:
    alternatives = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    return alternatives if isinstance(alternatives, list) else []


def referenced(schema: Json, root: Json) -> Json:
    target = root
    for key in str(schema["$ref"]).split("/")[1:]:
        target = as_schema(target.get(key))
    return target


def write_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def typed(text: str, types: set[str]) -> Any:
    try:
        value = from_json(text)
    except MalformedError:
        return text
    name = _TYPE_NAMES[type(value)]
    # Where a string is allowed, only `null` and structures are more likely to be meant as what they look like.
    if "string" in types and not (name in types and name in ("null", "array", "object")):
        return text
    return value


def read_tagged_value(reader: Reader, end: regex.Pattern[str], types: set[str], write: Write) -> Parser[None]:
    if types == {"string"}:
        write('"')
        yield from reader.until(end, within_string(write))
        write('"')
        return
    pieces: list[str] = []
    yield from reader.until(end, pieces.append)
    write(to_json(typed("".join(pieces), types)))


def tagged_value_rule(grammar: Grammar, schema: Json, closing: str) -> str:
    types = allowed_types(schema)
    if isinstance(schema.get("enum"), list) and schema["enum"]:
        return grammar.one_of(grammar.text(write_text(value) + closing) for value in schema["enum"])
    if not types or "string" in types:
        return grammar.any_text_until(closing)
    value = grammar.json(schema)
    if types == {"boolean"}:
        value = grammar.one_of([value, '"True"', '"False"'])
    return f"{value} {grammar.text(closing)}"

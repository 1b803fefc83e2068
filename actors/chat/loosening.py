"""Loosens a schema until a grammar can express it. The guards check a call against the whole schema afterwards."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from llguidance import LLMatcher

from tandem.actors.chat.dialects.grammar import Grammar, arguments_schema
from tandem.actors.chat.request import Json, Tool

MAX_SCHEMA_CHARS = 65_536
MAX_REFERENCES = 256  # llguidance follows them by recursion, on a stack that a long chain would overflow

_PLAIN_TYPES = ("string", "number", "integer", "boolean", "null", "array", "object")
_KEPT = ("type", "required", "enum", "const", "$ref", "minimum", "maximum", "minItems", "maxItems")
_HOLD_SCHEMAS = ("items", "prefixItems", "anyOf", "oneOf", "additionalProperties")
_NAME_SCHEMAS = ("properties", "$defs", "definitions")


def enforceable(tool: Tool) -> Tool:
    return replace(tool, parameters=_enforceable(json.dumps(tool.parameters)))


def is_within_limits(schema: Json) -> bool:
    written = json.dumps(schema)
    return len(written) <= MAX_SCHEMA_CHARS and written.count('"$ref"') <= MAX_REFERENCES


def enforceable_answer(schema: Json) -> Json:
    """One that is beyond help stays as it is, so that the error is about what the client wrote."""
    if not is_within_limits(schema):
        return schema
    return next(filter(_compiles, _loosenings(schema)), schema)


def _loosenings(schema: Json) -> list[Json]:
    """Lenient, llguidance passes over the keywords and formats that it does not know."""
    return [schema, schema | {"x-guidance": {"lenient": True}}, _structure(schema)]


@lru_cache(maxsize=1024)
def _enforceable(written: str) -> Json:
    schema: Json = json.loads(written)
    for candidate in _loosenings(schema) if is_within_limits(schema) else ():
        if _compiles(arguments_schema(Tool("", parameters=candidate))):
            return candidate
    return _names_and_types(Tool("", parameters=schema))


def _compiles(schema: Json) -> bool:
    grammar = Grammar({})
    try:
        start = grammar.json(schema)
    except TypeError:  # `required` is no list of names
        return False
    return not LLMatcher.validate_grammar(grammar.lark(start))


def _structure(schema: Any) -> Any:
    """Without formats, patterns and conditions."""
    if isinstance(schema, list):
        return [_structure(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for keyword, value in schema.items():
        if keyword in _KEPT:
            kept[keyword] = value
        elif keyword in _HOLD_SCHEMAS:
            kept[keyword] = _structure(value)
        elif keyword in _NAME_SCHEMAS and isinstance(value, dict):
            kept[keyword] = {name: _structure(member) for name, member in value.items()}
    if "patternProperties" in schema:
        kept["additionalProperties"] = True
    return kept


def _names_and_types(tool: Tool) -> Json:
    properties: Json = {}
    for name, schema in tool.properties.items():
        properties[name] = {}
        if isinstance(schema, dict) and schema.get("type") in _PLAIN_TYPES:
            properties[name] = {"type": schema["type"]}
    required = [name for name in properties if name in tool.required]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": not properties}

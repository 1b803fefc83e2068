"""Mends a call's name and arguments where its tool's schema leaves one meaning. Text stays as it was written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.dialects.tagged_values import allowed_types, alternatives_of, referenced, typed
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, Tool, ToolCall
from tandem.api.checks.repair.loose_json import read_loosely
from tandem.api.reading.tools import synonyms_of

_NAMESPACE = re.compile(r"^(?:functions?|tools?|default_api)[.:/]")
_MAX_DEPTH = 8


def tool_named(name: str, tools: Mapping[str, Tool]) -> Tool | None:
    if name in tools:
        return tools[name]
    name = _NAMESPACE.sub("", name)
    of_servers = [
        tool for tool in tools.values() if "__" in tool.name and _plain(tool.name.rpartition("__")[2]) == _plain(name)
    ]
    return tools.get(_only_one_like(name, tools) or "") or (of_servers[0] if len(of_servers) == 1 else None)


def _plain(name: str) -> str:
    return re.sub(r"[\s._-]", "", name).casefold()


def _only_one_like(written: str, names: Iterable[str]) -> str | None:
    alike = [name for name in names if _plain(name) == _plain(written)]
    return alike[0] if len(alike) == 1 else None


def mended_call(call: ToolCall, tools: Mapping[str, Tool]) -> ToolCall:
    """A call that needs nothing is the same object."""
    tool = tool_named(call.name, tools)
    if tool is None:
        return call
    if tool.name != call.name:
        call = replace(call, name=tool.name)
    written, was_json = read_loosely(call.arguments.strip() or "{}")
    if isinstance(written, str):  # encoded twice
        written, was_json = read_loosely(written)[0], False
    if not isinstance(written, dict):
        return call
    arguments = _object(
        _parted(_unwrapped(written, tool), tool), _resolved(tool.parameters, tool.parameters), tool.parameters, 0
    )
    if was_json and call.arguments.strip() and to_json(arguments) == to_json(written):
        return call
    return replace(call, arguments=to_json(arguments))


def _unwrapped(arguments: Json, tool: Tool) -> Json:
    for wrapper in ("arguments", "parameters", "properties"):
        if set(arguments) == {wrapper} and wrapper not in tool.properties and isinstance(arguments[wrapper], dict):
            return as_schema(arguments[wrapper])
    return arguments


def _parted(arguments: Json, tool: Tool) -> Json:
    """Where a closing tag was dropped, a required argument has run into the one before it."""
    for missing in [key for key in tool.properties if key in tool.required and key not in arguments]:
        tag = f"\n<parameter={missing}>\n"
        holders = [key for key, value in arguments.items() if isinstance(value, str) and value.count(tag) == 1]
        if len(holders) == 1:
            before, _, after = arguments[holders[0]].partition(tag)
            arguments = arguments | {holders[0]: before, missing: after}
    return arguments


def _object(members: Json, schema: Json, root: Json, depth: int) -> Json:
    properties = as_schema(schema.get("properties"))
    required = Tool("", parameters=schema).required
    mended: Json = {}
    for key, value in members.items():
        if key not in properties:
            unused = [name for name in properties if name not in members and name not in mended]
            key = _only_one_like(key, unused) or _synonym(key, [name for name in unused if name in required]) or key
        types = allowed_types(properties.get(key), root)
        if value is None and types and "null" not in types and key not in required:
            continue
        mended[key] = _value(value, as_schema(properties.get(key)), root, depth + 1)
    return mended


def _synonym(written: str, names: Sequence[str]) -> str | None:
    meant = [name for name in names if _plain(name) in synonyms_of(written)]
    return meant[0] if len(meant) == 1 else None


def _resolved(schema: Json, root: Json) -> Json:
    """What a reference names, or the one alternative beside `null`."""
    for _ in range(_MAX_DEPTH):
        others = [one for one in map(as_schema, alternatives_of(schema)) if one.get("type") != "null"]
        if "$ref" in schema:
            schema = referenced(schema, root)
        elif len(others) == 1 and "properties" not in schema:
            schema = others[0]
    return schema


def _value(value: Any, schema: Json, root: Json, depth: int) -> Any:
    if depth > _MAX_DEPTH:
        return value
    types = allowed_types(schema, root)
    schema = _resolved(schema, root)
    if isinstance(value, str) and types and "string" not in types:
        value = typed(value, types)
    if type(value) is int and types - {"null"} == {"string"}:
        value = str(value)
    choices = schema.get("enum")
    if isinstance(value, str) and isinstance(choices, list) and value not in choices:
        alike = [choice for choice in choices if isinstance(choice, str) and choice.casefold() == value.casefold()]
        return alike[0] if len(alike) == 1 else value
    is_one_item = isinstance(value, dict) or (isinstance(value, str) and re.fullmatch(r"[\w.@+-]+", value))
    if is_one_item and types - {"null"} == {"array"}:
        value = [value]
    if isinstance(value, dict):
        return _object(value, schema, root, depth)
    if isinstance(value, list):
        return [_value(item, as_schema(schema.get("items")), root, depth + 1) for item in value]
    return value

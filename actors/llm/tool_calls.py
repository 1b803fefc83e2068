"""Reads the tool calls that a model wrote between <tool_call> tags, as JSON or as Qwen's XML."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tandem.actors.chat import Json, Tool, ToolCall, new_call_id

OPEN, CLOSE = "<tool_call>", "</tool_call>"

_STRING_OR_CLOSE = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|' + CLOSE, re.DOTALL)
_FUNCTION = re.compile(r"<function=([^>\n]+)>(.*?)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([^>\n]+)>\n?(.*?)\n?</parameter>", re.DOTALL)


def find_close(body: str) -> int:
    """Where the closing tag is, or -1. One inside an argument, as when a model writes about tool calls, is text."""
    if CLOSE not in body:
        return -1
    if body.lstrip().startswith("<function="):
        end = re.search(r"</function>\s*(?=" + CLOSE + ")", body)
        return end.end() if end else -1
    return next((found.start() for found in _STRING_OR_CLOSE.finditer(body) if found[0] == CLOSE), -1)


def parse_calls(body: str, tools: Sequence[Tool]) -> list[ToolCall] | None:
    """None if the text is not a well-formed call. A call to an unknown tool is passed on: the client will say so."""
    try:
        calls = _xml_calls(body, tools) if body.lstrip().startswith("<function=") else _json_calls(body)
        return [ToolCall(new_call_id(), name, _serialised(arguments)) for name, arguments in calls]
    except (ValueError, RecursionError):
        return None


def _serialised(arguments: Json) -> str:
    text = json.dumps(arguments, ensure_ascii=False, allow_nan=False)
    return text.encode(errors="replace").decode()  # a model can write half a surrogate pair


def _json_calls(body: str) -> list[tuple[str, Json]]:
    value = json.loads(body, strict=False)  # models put real line breaks in strings
    calls = []
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict) or not isinstance(item.get("name"), str) or not item["name"].isprintable():
            raise ValueError("a call needs a name")
        arguments = item.get("arguments", item.get("parameters")) or {}
        if isinstance(arguments, str):
            arguments = json.loads(arguments, strict=False)
        if not isinstance(arguments, dict):
            raise ValueError("arguments are an object")
        calls.append((item["name"], arguments))
    return calls


def _xml_calls(body: str, tools: Sequence[Tool]) -> list[tuple[str, Json]]:
    properties = {tool.name: tool.properties for tool in tools}
    calls = []
    for name, inner in _FUNCTION.findall(body):
        schemas = properties.get(name, {})
        calls.append((name, {key: _typed(text, schemas.get(key)) for key, text in _PARAMETER.findall(inner)}))
    if not calls:
        raise ValueError("the function is not closed")
    return calls


def _typed(text: str, schema: Any) -> Any:
    """XML has only text, so the schema says whether `42` is a number."""
    if not isinstance(schema, dict):
        return text
    kinds = [schema, *(schema["anyOf"] if isinstance(schema.get("anyOf"), list) else [])]
    if any(isinstance(kind, dict) and "string" in str(kind.get("type")) for kind in kinds):
        return text
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(text.strip(), text))
    except ValueError:
        return text

"""Holds the text that an edit replaces to lines that stand in the file once, so a wrong one cannot be written."""

import json
from dataclasses import replace

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.loosening import MAX_SCHEMA_CHARS
from tandem.actors.chat.request import ChatRequest, Json, Tool
from tandem.api.checks.check import Check
from tandem.api.reading.files import files_seen
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import name_words, path_argument

MAX_SPAN_LINES = 8
MAX_CHARS = 6_000  # of all files that are held so


def _spans(text: str) -> list[str]:
    """With their first line's indentation, and without it."""
    lines = text.split("\n")
    found: dict[str, None] = {}
    for start in range(len(lines)):
        for end in range(start + 1, min(len(lines), start + MAX_SPAN_LINES) + 1):
            span = "\n".join(lines[start:end])
            if lines[start].strip() and lines[end - 1].strip():
                found.update((one, None) for one in (span, span.lstrip()) if text.count(one) == 1)
    return list(found)


def _none_of(texts: set[str]) -> str:
    """A pattern for every text but these. llguidance has no lookahead."""
    initials = sorted({text[0] for text in texts if text})
    codes = {initial: f"\\x{{{ord(initial):x}}}" for initial in initials}
    branches = [f"[^{''.join(codes.values())}].*" if initials else ".+"]
    for initial, code in codes.items():
        branches.append(code + _none_of({text[1:] for text in texts if text.startswith(initial)}))
    return f"(?:{'|'.join(branches)}){'' if '' in texts else '?'}"


def _with(schema: Json, properties: Json) -> Json:
    return schema | {"properties": as_schema(schema.get("properties")) | properties, "additionalProperties": False}


def _replacing(schema: Json, spans: list[str]) -> Json:
    properties = as_schema(schema.get("properties"))
    if "edits" in properties:
        edits = as_schema(properties["edits"])
        return _with(schema, {"edits": edits | {"items": _replacing(as_schema(edits.get("items")), spans)}})
    return _with(schema, {key: {"enum": spans} for key in properties if "old" in name_words(key)})


def _grounded(tool: Tool, spans: dict[str, list[str]]) -> Tool:
    """Any other file may be edited freely."""
    path = path_argument(tool) or ""
    ways = [_with(_replacing(tool.parameters, held), {path: {"const": name}}) for name, held in spans.items()]
    ways.append(_with(tool.parameters, {path: {"type": "string", "pattern": f"^{_none_of(set(spans))}$"}}))
    for key in (key for key in tool.properties if name_words(key) == {"replace", "all"}):  # then no text is unique
        ways.append(_with(tool.parameters, {key: {"const": True}}) | {"required": [*tool.required, key]})
    parameters = {"type": "object", "anyOf": ways, "additionalProperties": True}
    return replace(tool, parameters=parameters) if len(json.dumps(parameters)) <= MAX_SCHEMA_CHARS else tool


def grounding(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Only what was seen since the user spoke counts, since they may have changed a file before that."""
    editors = [action.tool for action in ledger.tools_of("edit")]
    seen = files_seen(ledger.steps) if editors else {}
    if sum(len(path) + len(text) for path, text in seen.items()) > MAX_CHARS:
        return None
    spans = {path: found for path, text in seen.items() if len(path) <= 200 and (found := _spans(text))}
    return replace(request, grammar_tools=tuple(_grounded(tool, spans) for tool in editors)) if spans else None


CHECK = Check(
    "grounding", "Holds the text that an edit replaces to what the file really has.", whom="small", prepare=grounding
)

"""Builds a grammar in llguidance's Lark. Each method gives an expression, and adds the rules that it needs."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tandem.actors.chat.request import Json, Tool

# Left free to write whitespace, a small model writes it until the limit.
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "coerce_one_of": True}
_SHARED_KEYS = ("$defs", "definitions", "x-guidance")


def arguments_schema(tool: Tool) -> Json:
    schema: Json = {"type": "object"}
    if not tool.properties and not tool.required:
        schema["additionalProperties"] = False
    return schema | tool.parameters


def _closed(schema: Json) -> Json:
    """A schema that lists its properties gets no others, unless it asks for them."""
    listed = schema.get("properties")
    if not listed or not isinstance(listed, dict) or "additionalProperties" in schema:
        return schema
    if any(name not in listed for name in schema.get("required") or []):
        return schema
    return schema | {"additionalProperties": False}


def property_schemas(tool: Tool) -> dict[str, Json]:
    """Each argument's schema, with the definitions that it may refer to."""
    definitions = {key: tool.parameters[key] for key in _SHARED_KEYS if key in tool.parameters}
    schemas: dict[str, Any] = dict.fromkeys(map(str, tool.required)) | tool.properties
    ordered = [*tool.properties, *(name for name in schemas if name not in tool.properties)]
    return {name: definitions | as_schema(schemas[name]) for name in ordered}


def as_schema(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


class Grammar:
    def __init__(self, special_tokens: Mapping[str, int]) -> None:
        """`special_tokens` are the markers that llguidance knows by their ids, and not as text."""
        self._special_tokens = special_tokens
        longest_first = sorted(special_tokens, key=len, reverse=True)
        self._special_text = re.compile("(" + ("|".join(map(re.escape, longest_first)) or "(?!)") + ")")
        self._rules: dict[str, str] = {}  # a rule's body, to its name

    def lark(self, start: str) -> str:
        return "\n".join([f"start: {start}", *(name + body for body, name in self._rules.items())])

    def rule(self, expression: str, options: str = "") -> str:
        return self._rules.setdefault(f"{options}: {expression}", f"rule_{len(self._rules)}")

    def text(self, literal: str) -> str:
        words = []
        for part in filter(None, self._special_text.split(literal)):
            if part in self._special_tokens:
                words.append(f"<[{self._special_tokens[part]}]>")
            else:
                words.append(json.dumps(part))
        return " ".join(words)

    def any_text_until(self, closing: str) -> str:
        """Any text, and then `closing`."""
        if self._special_text.match(closing):
            return f"{self.rule('/(?s:.*)/')} {self.text(closing)}"
        return self.rule("/(?s:.*)/", f"[suffix={json.dumps(closing)}]")

    def json(self, schema: Json) -> str:
        is_lenient = as_schema(schema.get("x-guidance")).get("lenient") is True
        options = _COMPACT | {"lenient": True} if is_lenient else _COMPACT
        return self.rule("%json " + json.dumps(_closed(schema) | {"x-guidance": options}))

    def one_of(self, expressions: Iterable[str]) -> str:
        return self.rule(" | ".join(expressions))

    def repeated(self, expression: str, separator: str, max_count: int) -> str:
        if max_count == 1:
            return expression
        item = self.rule(expression)
        return f"{item} ({self.text(separator)} {item}){{0,{max_count - 1}}}"

    def members(self, members: Mapping[str, str], required: Sequence[Any], separator: str) -> str:
        """In their order, with the optional ones left out at will."""
        comma = self.text(separator)
        following = ""  # the members after this one, once one has been written
        opening = ""  # the same, while none has
        for name, expression in reversed(list(members.items())):
            member = self.rule(expression)
            if name in required:
                opening = self.rule(f"{member} {following}")
                following = self.rule(f"{comma} {member} {following}")
            else:
                opening = self.one_of([f"{member} {following}", opening or '""'])
                following = self.rule(f"({comma} {member})? {following}")
        return opening

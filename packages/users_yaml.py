"""The one loader of users' YAML, which reads a value as its author typed it."""

import re
from collections.abc import Collection
from typing import Any, Literal

import yaml

MAX_DEPTH = 16
MAX_ALIASED_VALUES = 100_000

# Which plain values are no text: none, only null, those of JSON, or those and YAML's `yes`, `no`, `on` and `off`.
Types = Literal["none", "null", "json", "yaml"]

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
# YAML takes "Post to the #releases channel" to end in a comment. A real comment has a space after its sign.
_HASH_IN_WORDS = re.compile(r" +#\w.*")
_HASH_AND_NUMBER = re.compile(r" +#\d.*")
_ONLY_LOOKS_LIKE_A_NUMBER = re.compile(r"[-+]?0\d|.*:")  # YAML reads 0123 as 83, and 12:30 as 750


class _Reader:
    def __init__(self, source: str, types: Types, text_keys: Collection[str]) -> None:
        self._source = source
        self._types = types
        self._text_keys = text_keys
        self._values_left = len(source) + MAX_ALIASED_VALUES
        self._constructor = yaml.constructor.SafeConstructor()

    def value(self, node: yaml.Node, depth: int = 0, *, is_text: bool = False) -> Any:
        self._values_left -= 1
        if self._values_left < 0 or depth > 2 * MAX_DEPTH:
            raise ValueError("its aliases repeat too much")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1, is_text=is_text) for item in node.value]
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node, is_text=is_text)
        members = {}
        inherits = is_text and self._types == "none"  # a schema may have a property of such a name
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise ValueError(f"line {line} has a key that is no text; put it in quotes")
            if key.value in members:
                raise ValueError(f"line {line} gives `{key.value[:80]}` again; is a `-` missing?")
            members[key.value] = self.value(value, depth + 1, is_text=inherits or key.value in self._text_keys)
        merged = members.pop("<<", {})
        if not isinstance(merged, dict):
            raise ValueError(f"line {node.start_mark.line + 1} has a `<<` that is followed by no mapping")
        return merged | members

    def _scalar(self, node: yaml.ScalarNode, *, is_text: bool) -> object:
        text, kind = str(node.value), node.tag.removeprefix(_TAG)
        if node.style:  # nobody means a backspace by the "\b" of a pattern
            return text.replace("\b", "\\b") if is_text else text
        if kind == "null" and self._types != "none" and not (is_text and text):
            return None
        if not is_text and self._types in ("json", "yaml"):
            if kind == "bool" and (self._types == "yaml" or text.lower() in ("true", "false")):
                return self._constructor.construct_yaml_bool(node)
            if kind in ("int", "float") and not _ONLY_LOOKS_LIKE_A_NUMBER.match(text):
                return self._constructor.construct_object(node)
        rest = (_HASH_IN_WORDS if is_text else _HASH_AND_NUMBER).match(self._source, node.end_mark.index)
        return text + rest[0].rstrip() if rest and text and (is_text or self._types == "none") else text


def load_yaml(source: str, types: Types = "yaml", text_keys: Collection[str] = ()) -> Any:
    """All that is under one of `text_keys` is words or a pattern. Raises ValueError, with the line where it can."""
    try:
        depth = 0
        for event in yaml.parse(source, _Parser):  # first, since deep nesting overflows libyaml's stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
            if getattr(event, "tag", None) not in (None, f"{_TAG}str"):
                raise ValueError("YAML tags are not supported")
        root = yaml.compose(source, _Parser)
        return root and _Reader(source, types, text_keys).value(root)
    except OverflowError:
        raise ValueError("a number in it is too large") from None
    except yaml.YAMLError as error:
        problem, mark = str(getattr(error, "problem", None) or error), getattr(error, "problem_mark", None)
        advice = "; write a text with backslashes in single quotes" if "escape" in problem else ""
        raise ValueError(f"{f'line {mark.line + 1}: ' if mark else ''}{problem.splitlines()[0]}{advice}") from None

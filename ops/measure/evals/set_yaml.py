"""The YAML of an eval set, in which a prompt or a pattern is read as it is written."""

import re
from typing import Any

import yaml

from tandem.packages import frontmatter

_TEXT_KEYS = {"prompt", "pattern", "tests", "sql", "solution", "context", "database"}
_HASH_IN_WORDS = re.compile(r" +#\w.*")
_TEXT = "tag:yaml.org,2002:str"


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, value in node.value:
            if key.value in seen:
                raise ValueError(f"line {key.start_mark.line + 1} gives `{key.value}` again; is a `-` missing?")
            seen.add(key.value)
            if key.value in _TEXT_KEYS and isinstance(value, yaml.ScalarNode) and value.style is None and value.value:
                _as_written(value)
        return super().construct_mapping(node, deep)


def _boolean(_: _Loader, node: yaml.Node) -> bool | str:
    """As in YAML 1.2 and JSON: `yes` and `no` are words."""
    return {"true": True, "false": False}.get(node.value.lower(), str(node.value))


_Loader.add_constructor("tag:yaml.org,2002:bool", _boolean)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _as_written(node: yaml.ScalarNode) -> None:
    """`42` is text, and "Fix issue #12" ends in no comment."""
    node.tag = _TEXT
    if rest := _HASH_IN_WORDS.match(node.end_mark.buffer or "", node.end_mark.pointer):
        node.value += rest[0].rstrip("\0 ")


def load_set_yaml(source: str) -> Any:
    frontmatter.load_yaml(source)  # refuses deep nesting, aliases and tags
    return yaml.load(source, _Loader)

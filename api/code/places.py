"""A file's places: its functions, methods and constants, each of which can be shown and rewritten alone."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tree_sitter import Node

from tandem.api.code.languages import PYTHON, Language, language_of, parsed

MAX_FILE_CHARS = 400_000
_MAX_WHOLE_LINES = 80  # a longer statement that holds functions is a wrapper, as around a JavaScript module
_MAX_DEPTH = 12

_OWNER = re.compile(r"class(?:_definition|_declaration)?$|impl_item|mod_item|trait_item|internal_module")
_BODY = re.compile(r"block$|body$|declaration_list")
_FUNCTION = re.compile(r"function|method|constructor")
_DECLARES = re.compile(r"^expression_statement$|declaration$")
_NAMING_FIELDS = ("definition", "declaration", "name", "declarator", "left", "key", "property")


@dataclass(frozen=True)
class Place:
    path: str
    name: str
    owner: str  # the class that it is in
    start: int  # the lines before it
    lines: tuple[str, ...]
    docstring: range  # among `lines`
    is_a_function: bool
    comments: str  # that stand above it

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def indent(self) -> str:
        return self.lines[0][: len(self.lines[0]) - len(self.lines[0].lstrip())]

    @cached_property
    def code(self) -> str:
        """Without its docstring."""
        return "\n".join(line for number, line in enumerate(self.lines) if number not in self.docstring)

    @cached_property
    def description(self) -> str:
        return self.comments + textwrap.dedent("\n".join(self.lines[number] for number in self.docstring))

    @cached_property
    def names_used(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Za-z_$][\w$]*", self.code))


def _name(node: Node) -> str:
    for _ in range(_MAX_DEPTH):
        if node.type.endswith("identifier"):
            return (node.text or b"").decode(errors="replace")
        named = next(filter(None, map(node.child_by_field_name, _NAMING_FIELDS)), None)
        if not named and not (_DECLARES.search(node.type) and node.named_children):
            break
        node = named or node.named_children[0]
    return ""


def _definition(node: Node) -> Node:
    """Without its decorators, or its `export`."""
    return node.child_by_field_name("definition") or node.child_by_field_name("declaration") or node


def _functions_in(node: Node, depth: int = 0) -> int:
    own = bool(_FUNCTION.search(node.type) and node.child_by_field_name("body"))
    return own + sum(_functions_in(child, depth + 1) for child in node.named_children if depth < _MAX_DEPTH)


def _docstring(node: Node) -> range:
    body = _definition(node).child_by_field_name("body")
    first, *others = body.named_children if body and body.named_children else [None]
    if not first or not others or [child.type for child in first.named_children] != ["string"]:
        return range(0)
    if first.type != "expression_statement":
        return range(0)
    return range(first.start_point.row - node.start_point.row, first.end_point.row - node.start_point.row + 1)


def _comments_above(node: Node) -> str:
    above = node.prev_named_sibling
    is_near = above and "comment" in above.type and above.end_point.row + 1 >= node.start_point.row
    return (above.text or b"").decode(errors="replace") if above and is_near else ""


def _places(path: str, language: Language, lines: list[str], parent: Node, owner: str, depth: int) -> Iterator[Place]:
    for node in parent.named_children if depth < _MAX_DEPTH else ():
        (start, column), end = node.start_point, node.end_point.row + 1
        name, is_an_owner = _name(node), _OWNER.match(_definition(node).type)
        if "import" in node.type or "comment" in node.type or start >= len(lines):
            continue
        stands_alone = not lines[start].encode(errors="replace")[:column].strip() and not _BODY.search(node.type)
        is_a_wrapper = language is not PYTHON and end - start > _MAX_WHOLE_LINES and _functions_in(node) > 3
        if name and stands_alone and not is_an_owner and not is_a_wrapper:
            docstring = _docstring(node) if language is PYTHON else range(0)
            is_a_function = _functions_in(node) > 0
            yield Place(
                path, name, owner, start, tuple(lines[start:end]), docstring, is_a_function, _comments_above(node)
            )
        elif end - start > 1 and (is_an_owner or _BODY.search(node.type) or _functions_in(node)):
            yield from _places(path, language, lines, node, name if is_an_owner else owner, depth + 1)


@lru_cache(maxsize=32)
def places_in(path: str, text: str) -> tuple[Place, ...]:
    language = language_of(path)
    if language is None or len(text) > MAX_FILE_CHARS:
        return ()
    return tuple(_places(path, language, text.split("\n"), parsed(language, text), "", 0))

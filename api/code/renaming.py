"""A new name for a function, class or constant. No model is needed for that."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from tandem.api.code.languages import language_of, parsed
from tandem.api.code.ranking import code_names_in, names_in


def old_and_new(request: str, defined: Collection[str]) -> tuple[str, str] | None:
    """None unless the request leaves one pair. `defined` has the names that the project defines."""
    without_files = re.sub(r"\S+\.[a-z]{1,4}\b(?![\w(])", " ", request, flags=re.ASCII)
    names, words = code_names_in(without_files), names_in(without_files)
    owners = set(re.findall(r"(\w+)\.\w", without_files, re.ASCII))
    olds = [name for name in names if name in defined and name not in owners]
    olds = olds or [word for word in words if word in defined]
    news = [name for name in names if name not in defined and name not in owners]
    news = news or [word for word in words[-1:] if word not in defined and olds and olds[-1] in words[-3:]]
    return (olds[0], news[0]) if len(olds) == len(news) == 1 else None


def _leaves(root: Node, name: bytes) -> Iterator[Node]:
    waiting = [root]
    for node in waiting:
        if name in (node.text or b""):
            waiting += node.children
            if not node.children or "string" in node.type:
                yield node


def renamed(path: str, text: str, old: str, new: str) -> str:
    """A name that is also a plain word stays where it is prose."""
    language = language_of(path)
    if language is None or code_names_in(old):
        return re.sub(rf"(?<![\w$]){old}(?![\w$])", new, text)
    written = text.encode(errors="replace")
    spans = {node.byte_range for node in _leaves(parsed(language, text), old.encode()) if node.text == old.encode()}
    for start, end in sorted(spans, reverse=True):
        written = written[:start] + new.encode() + written[end:]
    return re.sub(rf"(>>> .*?)\b{old}\(", rf"\1{new}(", written.decode())

"""The words of a command, as the shell hands them to its program."""

import re

from tree_sitter import Node

from tandem.packages.patterns import expand_braces

UNKNOWN = "\ue000"  # stands for what only running the line would show, such as a variable from outside it
FOUND = UNKNOWN * 2  # the same, for names that the line itself finds or lists

_MAX_VALUE_CHARS = 200
_MAX_VALUES_USED = 256  # in one line
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\.\.?)\\")
_UNQUOTED_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_QUOTED_ESCAPE = re.compile(r'\\([$`"\\])|\\\n')
_VARIABLES = ("simple_expansion", "expansion")
_COMPUTED = ("command_substitution", "process_substitution", "arithmetic_expansion", "array")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class Expander:
    """Knows the variables that the line itself has set."""

    def __init__(self) -> None:
        self._values = {"HOME": "~", "PWD": "."}
        self._uses_left = _MAX_VALUES_USED

    def assign(self, name: str, value: str) -> None:
        """A second value may be set in a branch or a loop, so then neither is sure."""
        is_sure = self._values.get(name, value) == value and len(value) <= _MAX_VALUE_CHARS
        self._values[name] = value if is_sure else UNKNOWN

    def words(self, node: Node) -> list[str]:
        value = self.value(node)
        if node.type in _VARIABLES:
            return value.split()
        return expand_braces(value) or [UNKNOWN] if node.type == "concatenation" else [value]

    def value(self, node: Node) -> str:
        text = text_of(node)
        if node.type == "concatenation":
            return "".join(map(self.value, node.children))
        if node.type == "string":
            return self._within_quotes(node)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return text[2:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
        if node.type in _VARIABLES:
            self._uses_left -= 1
            return self._values.get(text.strip("${}"), UNKNOWN) if self._uses_left > 0 else UNKNOWN
        if node.type in _COMPUTED:
            return "." if text in ("$(pwd)", "`pwd`", "$(git rev-parse --show-toplevel)") else UNKNOWN
        return text if _WINDOWS_PATH.match(text) else _UNQUOTED_ESCAPE.sub(r"\1", text)

    def _within_quotes(self, string: Node) -> str:
        source, place, pieces = string.text or b"", 1, []
        for part in string.named_children:
            if part.type != "string_content":
                # The grammar counts the blanks before an expansion as part of it.
                start = part.end_byte - string.start_byte - len((part.text or b"").lstrip())
                pieces += [source[place:start].decode(errors="replace"), self.value(part)]
                place = part.end_byte - string.start_byte
        return _QUOTED_ESCAPE.sub(r"\1", "".join([*pieces, source[place:-1].decode(errors="replace")]))

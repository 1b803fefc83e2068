"""From the functions that a model has written out, to the files as they would then be."""

import re
import sys
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tandem.api.code.faults import syntax_fault, undefined_names
from tandem.api.code.languages import PYTHON, Language, language_of, parsed
from tandem.api.code.merging import indented, merged
from tandem.api.code.places import Place, places_in

_BLOCK = re.compile(r"^ *```[\w+-]* *\n(.*?)(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
_ELLIPSIS = re.compile(r"(?:#|//) *(?:\.\.\.|\u2026)|^\s*\.\.\.\s*$", re.MULTILINE)
_BOM = "\N{BYTE ORDER MARK}"
_SHORT_LINES = 6  # a longer function does not shrink to half by a small change
_IMPORT = re.compile(r"^(?:from [\w.]+ )?import [\w., ]+$", re.MULTILINE)


class UnusableError(Exception):
    """The message is a fact for the model."""


def code_blocks(answer: str) -> list[str]:
    return [textwrap.dedent(block).strip("\n") for block in _BLOCK.findall(answer)]


def _written_places(block: str, like: Place) -> list[Place]:
    """Outside Python, a method parses only inside a class, and a property inside an object."""
    language = language_of(like.path) or PYTHON
    for text in (block, f"class _ {{\n{block}\n}}", f"({{\n{block}\n}})"):
        if language is PYTHON or not parsed(language, text).has_error:
            if language is PYTHON and (fault := syntax_fault(like.path, text)):
                raise UnusableError(f"That code does not parse: {fault}.")
            return list(places_in(like.path, text))
    raise UnusableError("That code does not parse.")


def _spliced(text: str, start: int, end: int, new: Sequence[str]) -> str:
    lines = text.split("\n")
    return "\n".join([*lines[:start], *new, *lines[end:]])


def _with_an_addition(text: str, written: Place, beside: Place, language: Language) -> str:
    """A method goes after `beside`. Anything else goes after it too, unless that would put it into a class."""
    is_a_method = beside.owner and (written.owner or re.search(r"\((?:self|cls)\b|\bthis\.", written.code))
    if beside.owner and not is_a_method:
        end, indent = len(text.rstrip().split("\n")), ""
    else:
        end, indent = beside.end, beside.indent
    gap = [""] * (2 if language is PYTHON and not indent else 1)
    return _spliced(text, end, end, [*gap, *indented("\n".join(written.lines), indent, beside)])


def _with_imports(path: str, text: str, lacking: Collection[str], offered: Sequence[str]) -> str:
    """A module of the standard library, or what the model has imported beside its function."""
    imports = [line for line in offered if set(re.findall(r"\w+", line.partition("import ")[2])) & set(lacking)]
    imports += [f"import {name}" for name in sorted(lacking) if name in sys.stdlib_module_names]
    mark, text = ("", text) if not text.startswith(_BOM) else (_BOM, text[1:])
    # After all that must stand first, and after the first other import.
    end = 0
    for node in parsed(PYTHON, text).named_children:
        is_a_docstring = [child.type for child in node.named_children] == ["string"]
        if is_a_docstring or "import" in node.type or (node.type == "comment" and node.start_point.row <= end):
            end = node.end_point.row + 1
        if not is_a_docstring and node.type not in ("comment", "future_import_statement"):
            break
    return mark + _spliced(text, end, end, list(dict.fromkeys(imports)))


def _long_strings(path: str, text: str) -> list[bytes]:
    """Those of several lines, whose value a change of indentation would change."""
    waiting = [parsed(language_of(path) or PYTHON, text)]
    for node in waiting:
        waiting += [child for child in node.named_children if child.end_point.row > child.start_point.row]
    return sorted(node.text or b"" for node in waiting if "string" in node.type)


def _with_a_rewrite(text: str, place: Place, written: Place, language: Language) -> str:
    kept, had = (len(list(filter(str.strip, one.code.split("\n")))) for one in (written, place))
    if (_ELLIPSIS.search(written.code) and not _ELLIPSIS.search(place.code)) or (had > _SHORT_LINES and 2 * kept < had):
        raise UnusableError("That code leaves a part of the function out.")
    changed = _spliced(text, place.start, place.end, merged(place, written, language))
    if place.is_a_function and _long_strings(place.path, changed) != _long_strings(place.path, text):
        raise UnusableError("That code changes a text of several lines.")
    return changed


def _checked(path: str, before: str, after: str, imports: Sequence[str]) -> str:
    if (fault := syntax_fault(path, after)) and not syntax_fault(path, before):
        raise UnusableError(f"With that code, {path} does not parse: {fault}.")
    known = undefined_names(path, before)
    if lacking := undefined_names(path, after) - known:
        after = _with_imports(path, after, lacking, imports)
        if lacking := undefined_names(path, after) - known:
            raise UnusableError(f"`{min(lacking)}` is not defined in {path}.")
    return after


def rewritten(
    answer: str, shown: Sequence[Place], files: Mapping[str, str], asked_for: Collection[str]
) -> dict[str, str]:
    """The files that change. Only what was shown is rewritten, and only what is asked for or needed is added."""
    blocks = code_blocks(answer)
    if not blocks:
        raise UnusableError("That answer has no code block.")
    written = [place for block in blocks for place in _written_places(block, shown[0])]
    texts = dict(files)
    existing = {place.name for place in places_in(shown[0].path, files[shown[0].path])}
    new = [one for one in written if one.name not in existing and all(one.name != place.name for place in shown)]
    needed = {name for one in written if one not in new or one.name in asked_for for name in one.names_used}
    changes: list[tuple[Place, Place, bool]] = []
    for place in shown:
        alike = [one for one in written if one.name == place.name and one.is_a_function == place.is_a_function]
        rivals = [other for other in shown if other.name == place.name]
        changes += [(place, one, False) for one in alike[-1:] if place is _most_like(one, rivals)]
    changes += [(shown[0], one, True) for one in reversed(new) if one.name in needed]
    # From the bottom up, so that the lines of those above stay as they are.
    for place, one, is_new in sorted(changes, key=lambda change: (-change[0].start, not change[2])):
        language, text = language_of(place.path) or PYTHON, texts[place.path]
        if is_new:
            texts[place.path] = _with_an_addition(text, replace(one, owner=one.owner.strip("_")), place, language)
        else:
            texts[place.path] = _with_a_rewrite(text, place, one, language)
    imports = _IMPORT.findall("\n".join(blocks))
    changed = {path: _checked(path, files[path], text, imports) for path, text in texts.items() if text != files[path]}
    if not changed:
        raise UnusableError("That code is the same as before, so it changes nothing.")
    return changed


def _most_like(written: Place, rivals: Sequence[Place]) -> Place:
    return max(rivals, key=lambda place: len(place.names_used & written.names_used) / max(1, len(place.names_used)))

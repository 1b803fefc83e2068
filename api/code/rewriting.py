"""From the functions that a model has written out, to the files as they would then be."""

import difflib
import re
import sys
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tandem.api.code.faults import syntax_fault, undefined_names
from tandem.api.code.languages import PYTHON, Language, language_of, parsed
from tandem.api.code.places import Place, places_in

_BLOCK = re.compile(r"^ *```[\w+-]* *\n(.*?)(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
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


def _step_of(text: str) -> str:
    """By which it indents."""
    return min(re.findall(r"(?m)^[ \t]+(?=[^\s*])", textwrap.dedent(text)), key=len, default="")


def _indented(text: str, indent: str, like: Place) -> list[str]:
    """With that place's step, since a model indents as it is used to."""
    text, own, wanted = textwrap.dedent(text), _step_of(text), _step_of(like.code)
    if own and wanted:
        text = re.sub(rf"(?m)^(?:{own})+", lambda found: wanted * (len(found[0]) // len(own)), text)
    return textwrap.indent(text, indent).split("\n")


def _merged(place: Place, written: Place, language: Language) -> list[str]:
    """The place's docstring, decorators, comments and ways of quoting stay, whatever the model has made of them."""

    def gist(line: str) -> str:
        return line.partition(f"  {language.comment} ")[0].rstrip().replace('"', "'")

    def is_code(line: str) -> bool:
        return bool(line.strip()) and not line.lstrip().startswith(language.comment)

    new = list(filter(is_code, _indented(written.code, place.indent, place)))
    numbers = [number for number, line in enumerate(place.lines) if is_code(line) and number not in place.docstring]
    while numbers and place.lines[numbers[0]].lstrip().startswith("@") and not new[0].lstrip().startswith("@"):
        del numbers[0]
    lines: list[list[str]] = [[line] for line in place.lines]  # what each becomes
    matcher = difflib.SequenceMatcher(None, [gist(place.lines[n]) for n in numbers], list(map(gist, new)), False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for number in numbers[start:end]:
            lines[number] = []
        # Each new line takes an old one's place, so that none crosses the docstring.
        for offset, line in enumerate(new[new_start:new_end]):
            if start < end and (start + offset < end or numbers[end - 1] + 1 not in place.docstring):
                lines[numbers[min(start + offset, end - 1)]].append(line)
            else:
                before = numbers[end - 1] if end else -1
                anchor = place.docstring[-1] if before + 1 in place.docstring else before
                lines[max(0, anchor)].insert(len(lines[anchor]) if anchor >= 0 else offset, line)
    return [line for group in lines for line in group]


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
    return _spliced(text, end, end, [*gap, *_indented("\n".join(written.lines), indent, beside)])


def _with_imports(path: str, text: str, lacking: Collection[str], offered: Sequence[str]) -> str:
    """A module of the standard library, or what the model has imported beside its function."""
    imports = [line for line in offered if set(re.findall(r"\w+", line.partition("import ")[2])) & set(lacking)]
    imports += [f"import {name}" for name in sorted(lacking) if name in sys.stdlib_module_names]
    heading = parsed(PYTHON, text).named_children
    above = [node for node in heading if "import" in node.type][:1]
    above = above or [node for node in heading[:1] if node.text and node.text[:1] in b"\"'#"]
    end = above[0].end_point.row + 1 if above else 0
    return _spliced(text, end, end, list(dict.fromkeys(imports)))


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
            texts[place.path] = _spliced(text, place.start, place.end, _merged(place, one, language))
    imports = _IMPORT.findall("\n".join(blocks))
    changed = {path: _checked(path, files[path], text, imports) for path, text in texts.items() if text != files[path]}
    if not changed:
        raise UnusableError("That code is the same as before, so it changes nothing.")
    return changed


def _most_like(written: Place, rivals: Sequence[Place]) -> Place:
    return max(rivals, key=lambda place: len(place.names_used & written.names_used) / len(place.names_used))

"""A function as a model has written it, fitted into the file so that only what matters changes."""

import difflib
import re
import textwrap

from tandem.api.code.languages import Language
from tandem.api.code.places import Place

_MODIFIERS = re.compile(r"\s*(?:export (?:default )?|pub(?:\(\w+\))? |public |private |protected )")


def _step_of(text: str) -> str:
    """By which it indents."""
    return min(re.findall(r"(?m)^[ \t]+(?=[^\s*])", textwrap.dedent(text)), key=len, default="")


def indented(text: str, indent: str, like: Place) -> list[str]:
    """With that place's step, since a model indents as it is used to."""
    text, own, wanted = textwrap.dedent(text), _step_of(text), _step_of(like.code)
    if own and wanted:
        text = re.sub(rf"(?m)^(?:{own})+", lambda found: wanted * (len(found[0]) // len(own)), text)
    return textwrap.indent(text, indent).split("\n")


def _from_its_heading(lines: list[str], name: str) -> int:
    """The count of the decorators' lines."""
    return next((number for number, line in enumerate(lines) if name in line and line.lstrip()[:1] != "@"), 0)


def merged(place: Place, written: Place, language: Language) -> list[str]:
    """The place's docstring, decorators, modifiers, comments and quotes stay, whatever the model has made of them."""
    remark = f"  {language.comment} "

    def gist(line: str) -> str:
        return line.partition(remark)[0].rstrip().replace('"', "'")

    def is_code(line: str) -> bool:
        return bool(line.strip()) and not line.lstrip().startswith(language.comment)

    new = list(filter(is_code, indented(written.code, place.indent, place)))
    del new[: _from_its_heading(new, place.name)]
    heading = _from_its_heading(list(place.lines), place.name)
    if (modifier := _MODIFIERS.match(place.lines[heading])) and not _MODIFIERS.match(new[0]):
        new[0] = modifier[0] + new[0].lstrip()
    numbers = [n for n in range(heading, len(place.lines)) if is_code(place.lines[n]) and n not in place.docstring]
    becomes = [[line] for line in place.lines]
    matcher = difflib.SequenceMatcher(None, [gist(place.lines[n]) for n in numbers], list(map(gist, new)), False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        gone, come = numbers[start:end], new[new_start:new_end]
        # Each new line takes an old one's place, so that none crosses the docstring.
        for number in gone:
            becomes[number] = [come.pop(0)] if come else []
            if remark in place.lines[number] and len(gone) == new_end - new_start and remark not in becomes[number][0]:
                becomes[number][0] += remark + place.lines[number].rpartition(remark)[2]
        if not end:
            becomes[heading][:0] = come
        else:
            last = numbers[end - 1]
            becomes[place.docstring[-1] if last + 1 in place.docstring else last] += come
    return [line for group in becomes for line in group]

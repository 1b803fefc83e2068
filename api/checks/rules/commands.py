"""The programs of a line that a rule's words name."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import filter as fitting
from fnmatch import fnmatchcase

from tandem.api.reading.shell.line import Line, Program, options_in
from tandem.api.reading.shell.programs import WITH_SUBCOMMANDS
from tandem.api.reading.shell.words import UNKNOWN
from tandem.packages.patterns import program_name


def _has_options(program: Program, wanted: Sequence[str], *, in_doubt: bool) -> bool:
    if in_doubt and any(word.lstrip("-") == UNKNOWN for word in program.words[1:-1]):
        return True
    return all(
        options_in([one], as_written=False) <= program.options or fitting(program.options, one) for one in wanted
    )


def _has_operands(program: Program, wanted: Sequence[str], *, in_doubt: bool) -> bool:
    """In this order. What follows a subcommand is no other one: `git stash push` is no `git push`."""
    name, *arguments = program.words
    left, wants_a_subcommand = list(wanted), name in WITH_SUBCOMMANDS
    for before, word in zip(program.words, arguments, strict=False):
        if not left or (word.startswith("-") and (wants_a_subcommand or not left[0].startswith("*") or left[0] == "*")):
            continue
        if fnmatchcase(word.casefold(), left[0]) or (in_doubt and fnmatchcase(left[0], word.replace(UNKNOWN, "*"))):
            left, wants_a_subcommand = left[1:], False
        elif wants_a_subcommand and (name == "git" or (word.isalpha() and not before.startswith("-"))):
            return False
    return not left


def programs_named(line: Line, words: Sequence[str]) -> Iterator[tuple[int, bool]]:
    options = [word for word in words[1:] if word.startswith("-")]
    operands = [word.casefold() for word in words[1:] if not word.startswith("-")]
    # Most programs lack this piece, which is quick to see.
    piece = max(re.split(r"[*?]|\[.*\]| ", " ".join(operands)), key=len)
    name = program_name(words[0])
    names = fitting(line.places_by_name, name) if re.search(r"[*?\[]", name) else [name]
    for place in (place for one in (*names, UNKNOWN) for place in line.places_by_name.get(one, ())):
        program = line.programs[place]
        if program.words == (UNKNOWN,):
            yield place, False
        elif piece in program.text or UNKNOWN in program.text:
            for in_doubt in (False, True) if UNKNOWN in program.text else (False,):
                has_options = _has_options(program, options, in_doubt=in_doubt)
                if has_options and _has_operands(program, operands, in_doubt=in_doubt):
                    yield place, program.is_sure and not in_doubt
                    break

"""A shell line as plain facts."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tandem.actors.chat.request import Effect
from tandem.api.reading.shell.launchers import Words
from tandem.api.reading.shell.programs import runs_tests

EFFECTS: tuple[Effect, ...] = ("looks", "changes", "destroys")  # from the mildest

_SYNONYMS = {"--force": "-f", "--force-with-lease": "-f", "--recursive": "-r", "-R": "-r"}
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]+")


def options_in(words: Iterable[str], *, as_written: bool) -> frozenset[str]:
    """Each alone and by its usual name: `-Rf` is `-r` and `-f`. `as_written` keeps `-Rf` too, and `--a` of `--a=b`."""
    written = [word for word in words if word.startswith("-")]
    found = [word for word in written if as_written or not _SHORT_OPTIONS.fullmatch(word)]
    found += [f"-{letter}" for word in written if _SHORT_OPTIONS.fullmatch(word) for letter in word[1:]]
    found += [word.partition("=")[0] for word in written if as_written]
    return frozenset(_SYNONYMS.get(option, option) for option in found)


@dataclass(frozen=True)
class Program:
    """One that a line runs. A redirection counts as one, by the name `>`."""

    words: Words  # the first is its bare name, in lower case and without a version
    effect: Effect = "looks"
    changed: Words = ()  # files, from the folder in which the line starts
    is_sure: bool = True  # otherwise the line may run it, and its syntax does not tell
    is_a_launcher: bool = False  # the programs that it runs follow it
    decides_exit: bool = False  # the line succeeds only if this one has run, and has succeeded
    in_background: bool = False
    writes_own_text: bool = False  # what it puts in a file's place stands in the line

    @cached_property
    def text(self) -> str:
        return " ".join(self.words).casefold()

    @cached_property
    def options(self) -> frozenset[str]:
        return options_in(self.words, as_written=True)


@dataclass(frozen=True)
class Line:
    programs: tuple[Program, ...] = ()  # in the order in which they start

    @cached_property
    def sure(self) -> list[Program]:
        return [program for program in self.programs if program.is_sure and not program.is_a_launcher]

    @cached_property
    def commands(self) -> list[Words]:
        return [program.words for program in self.sure]

    @cached_property
    def places_by_name(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, program in enumerate(self.programs):
            places[program.words[0]].append(place)
        return dict(places)

    @cached_property
    def effect(self) -> Effect:
        doubt: list[Effect] = ["looks" if all(program.is_sure for program in self.programs) else "changes"]
        return max([*doubt, *(program.effect for program in self.sure)], key=EFFECTS.index)

    @cached_property
    def runs_tests(self) -> bool:
        return any(map(runs_tests, self.commands))

    @property
    def changed(self) -> list[str]:
        return [file for program in self.sure for file in program.changed]

    @property
    def overwritten(self) -> list[str]:
        """With a text that the model has written."""
        return [file for program in self.sure if program.writes_own_text for file in program.changed]

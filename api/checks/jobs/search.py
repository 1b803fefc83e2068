"""The command that searches a project for a request's words, and the reading of its output.

`git grep` honours .gitignore, also outside a repository, and reads 10,000 files in a fraction of a second.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from tandem.api.code.languages import LANGUAGES
from tandem.api.code.ranking import MAX_FILES_PER_WORD, names_in, search_words

MAX_LISTED = 40
MAX_FILES_WITH_A_NAME = 30

_LEFT_OUT = (":!.*", ":!*/.*", ":!*node_modules/*", ":!*site-packages/*")
_SOURCE = tuple(f"*{ending}" for language in LANGUAGES for ending in language.endings)
_MOST_FIRST = "sort -t: -k2,2nr"
_MAX_NAMES = 40
_WORDS_PER_COMMAND = 7


def _grep(options: str, files: Sequence[str] = _SOURCE) -> str:
    """With `-z`, git writes a path as it is, and not in escapes."""
    paths = shlex.join([*files, *_LEFT_OUT])
    return f"git grep --no-index --exclude-standard --no-color -I -z {options} -- {paths} | tr '\\0' :"


def _counting(word: str) -> str:
    pattern = word.replace("_", "_?")  # `is_full` also finds `isFull`
    counts = _grep(f"-c -i -E -e {shlex.quote(pattern)}")
    return f"echo {shlex.quote(f'= with {word}')}; {counts} | {_MOST_FIRST} | head -n {MAX_FILES_PER_WORD}"


def search_commands(request: str) -> list[str]:
    """Without variables, and with few commands in each, so that a client can check them before they run."""
    listing = _grep("-c ''", files=())
    parts = ["echo '= top'", "ls -A | head -n 80", "echo '= files'", f"{listing} | head -n {MAX_LISTED}"]
    if names := names_in(request)[:_MAX_NAMES]:
        defines = shlex.quote(f"(def|class|function|func|fn|const) ({'|'.join(names)})")
        parts += ["echo '= defined'", f"{_grep(f'-o -w -E {defines}')} | uniq | head -n {_MAX_NAMES}"]
    counts = list(map(_counting, search_words(request)))
    batches = (counts[start : start + _WORDS_PER_COMMAND] for start in range(0, len(counts), _WORDS_PER_COMMAND))
    return ["; ".join(commands) for commands in (parts, *batches)]


def uses_command(names: Sequence[str]) -> str:
    """The source files that hold one of these names."""
    patterns = shlex.join(word for name in names for word in ("-e", name))
    return f"{_grep(f'-c -w -F {patterns}')} | {_MOST_FIRST} | head -n {MAX_FILES_WITH_A_NAME}"


def counts_in(output: str) -> dict[str, int]:
    return {path: int(count) for path, count in re.findall(r"(?m)^([^\n:]+):(\d{1,9})\r?$", output)}


@dataclass(slots=True)
class Findings:
    top_names: list[str] = field(default_factory=list)  # in the project's folder
    lines: dict[str, int] = field(default_factory=dict)  # of the first files
    defined: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by file
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # by word, and then by file

    def add(self, output: str) -> None:
        for heading, body in re.findall(r"(?m)^= (.+?)\r?$((?:\n(?!= ).*)*)", output):
            if heading == "top":
                self.top_names = body.split()
            elif heading == "files":
                self.lines = counts_in(body)
            elif heading == "defined":
                for path, name in re.findall(r"(?m)^(.+):\w+ (\w+)", body):
                    self.defined[path].add(name)
            else:
                self.counts[heading.removeprefix("with ")] = counts_in(body)

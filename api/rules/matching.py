"""Whether a call is one of those that a pattern names."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import accumulate, islice

from tandem.api.facts.abilities import name_words
from tandem.api.facts.actions import Action
from tandem.api.facts.commands import files_changed_by, read_command
from tandem.api.facts.ledger import Ledger
from tandem.api.rules.shell import fits, programs_in, scripts_in
from tandem.packages.rules import pattern_of

_COMMAND_WORDS = {"command", "commands", "commandline", "cmd", "script", "chars"}  # Codex types `chars` into a shell
_PATH_WORDS = {"path", "paths", "source", "destination", "src", "dst", "dest"}
_REMOVERS = {"rm", "rmdir", "unlink", "shred"}
_MAX_FOLDERS = 16
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,300})$", re.MULTILINE)


def _texts(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _command_lines(action: Action) -> Iterator[str]:
    """A list may be the words of one command, or several commands."""
    for name, value in action.arguments.items():
        if name_words(name) & _COMMAND_WORDS:
            yield from _texts(value)
            more = _texts(action.arguments.get("args"))
            if isinstance(value, list) or more:
                yield shlex.join(_texts(value) + more)


def _programs(action: Action, *, when_in_doubt: bool = True) -> Iterator[list[str]]:
    return (words for line in _command_lines(action) for words in programs_in(line, when_in_doubt=when_in_doubt))


def _changed_by_a_line(line: str) -> Iterator[str]:
    """A path counts as it stands, and in each folder that the line goes into."""
    programs = list(programs_in(line, when_in_doubt=False))
    paths = [path for script in scripts_in(line) for path in read_command(script).changed]
    paths += [path for words in programs for path in files_changed_by([posixpath.basename(words[0]), *words[1:]])]
    folders = accumulate(
        (words[-1] for words in programs if words[0] == "cd" and words[1:]), posixpath.join, initial=""
    )
    return (posixpath.join(folder, path) for folder in islice(folders, _MAX_FOLDERS) for path in paths)


def _changed_files(ledger: Ledger, action: Action) -> Iterator[str]:
    for line in _command_lines(action):
        yield from _changed_by_a_line(line)
    texts = [(name, text) for name, value in action.arguments.items() for text in _texts(value)]
    yield from (path for _, text in texts if action.kind != "write" for path in _PATCHED.findall(text))
    named = [text for name, text in texts if text and (name_words(name) & _PATH_WORDS or text == action.path)]
    is_an_editors_look = action.arguments.get("command") == "view"
    if named and not is_an_editors_look and not ledger.only_looks(action):
        yield from named


def _is_the_file(path: str, wanted: str) -> bool:
    """A pattern fits in any folder, and all that is in what it names. So does a change to a folder above that."""
    path, wanted = posixpath.normpath(path), posixpath.normpath(wanted)
    if wanted.startswith(f"{path}/") or fnmatchcase(wanted, path):
        return True
    return any(fnmatchcase(f"/{path}/", form) for form in (f"*/{wanted}/*", f"/{wanted}/*"))


def _has_argument(action: Action, wanted: str) -> bool:
    """`a.b=1` reaches into an object, and any item of a list will do."""
    path, _, glob = wanted.partition("=")
    values: list[object] = [action.arguments]
    for key in path.split("."):
        values = [value[key] for value in values if isinstance(value, dict) and key in value]
        values = [item for value in values for item in (value if isinstance(value, list) else [value])]
    texts = (value if isinstance(value, str) else json.dumps(value) for value in values)
    return any(fnmatchcase(text.strip().casefold(), glob.casefold()) for text in texts)


def _is_the_tool(name: str, wanted: str) -> bool:
    """Clients put an MCP server's name before its tool's."""
    return any(fnmatchcase(name.casefold(), prefix + wanted.casefold()) for prefix in ("", "*__", "mcp_*_"))


def matches(ledger: Ledger, action: Action, calls: str, *, when_in_doubt: bool = True) -> bool:
    pattern = pattern_of(calls)
    first, *others = pattern.words
    if pattern.kind == "tool":
        return _is_the_tool(action.call.name, first) and all(_has_argument(action, one) for one in others)
    if pattern.kind == "file":
        return any(_is_the_file(path, first) for path in _changed_files(ledger, action))
    if pattern.kind == "effect":
        removes = any(posixpath.basename(words[0]) in _REMOVERS for words in _programs(action))
        return removes or ledger.effect(action) in (first, "destroys")
    return any(fits(words, pattern.words) for words in _programs(action, when_in_doubt=when_in_doubt))

"""The programs that a command line would run, as far as its syntax shows, and whether one fits a rule's words."""

import contextlib
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from tree_sitter import Node

from tandem.api.facts.commands import MAX_COMMAND_CHARS, nodes_in, parsed

MAX_NESTING = 4  # of `sh -c` in `sh -c`

_MAX_WORDS = 64  # among which a runner's program is looked for
# These run their first operand as a program, or with 1 here their second.
_RUNNERS = dict.fromkeys(["sudo", "doas", "env", "xargs", "time", "nohup", "timeout", "command", "exec", "nice"], 0)
_RUNNERS |= dict.fromkeys(["ionice", "setsid", "stdbuf", "watch", "parallel", "busybox", "npx", "uvx", "eval"], 0)
_RUNNERS |= {"ssh": 1, "flock": 1, "chroot": 1, "docker exec": 1}
_RUNNERS |= {f"{tool} run": 0 for tool in ("uv", "poetry", "pipenv", "conda", "pdm", "hatch", "pixi")}
_RUNNERS |= {f"{tool} exec": 0 for tool in ("npm", "pnpm", "yarn", "bundle")}
_RUNNING_OPTIONS = {"-exec", "-execdir", "-ok"}  # find's
# What follows a subcommand of theirs is no other subcommand: `git stash push` is no `git push`.
_WITH_SUBCOMMANDS = {"git", "gh", "docker", "podman", "kubectl", "helm", "npm", "pnpm", "yarn", "pip", "uv", "cargo"}
_SETTING = re.compile(r"-.*|\w+=.*|[\d.]+[smhd]?", re.DOTALL)  # of a runner: an option, a variable or a time
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish", "eval", "ssh", "su", "watch", "trap", "alias"}
_TEXTS = ("string", "raw_string", "heredoc_body", "concatenation", "ansi_c_string")
_ROUGH_WORD = re.compile(r"""[^\s;&|()<>`'"]+""")
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]+")


def _unquoted(node: Node) -> str:
    text = (node.text or b"").decode(errors="replace")
    if node.type != "heredoc_body":
        with contextlib.suppress(ValueError):
            return " ".join(shlex.split(text.removeprefix("$") if node.type == "ansi_c_string" else text))
    return text


def _places_run_by(words: Sequence[str], start: int) -> Iterator[int]:
    """A word after an option may be its value or the program, so both count."""
    program = posixpath.basename(words[start])
    rest = range(start + 1, min(len(words), start + _MAX_WORDS))
    if program == "find" or program.startswith("python"):
        signs = _RUNNING_OPTIONS if program == "find" else {"-m"}
        yield from (place for place in rest if words[place - 1] in signs)
        return
    pair = " ".join([program, *words[start + 1 : start + 2]])
    if (skipped := _RUNNERS.get(pair, _RUNNERS.get(program))) is None or pair in ("command -v", "command -V"):
        return
    for place in rest[1:] if pair in _RUNNERS and pair != program else rest:
        if not _SETTING.fullmatch(words[place]):
            yield place
            skipped -= not words[place - 1].startswith("-")
            if skipped < 0:
                return


def _starts(words: list[str]) -> Iterator[list[str]]:
    """The program, and whatever it runs in its turn."""
    places = {0}
    for place in range(min(len(words), _MAX_WORDS)):
        if place in places:
            yield words[place:]
            places.update(_places_run_by(words, place))


def _after_redirections(command: Node) -> Iterator[Node]:
    """The grammar takes the `push` of `git 2>&1 push` for a second destination."""
    for redirection in command.parent.children_by_field_name("redirect") if command.parent else ():
        yield from redirection.children_by_field_name("destination")[1:]


def _own_programs(root: Node) -> Iterator[list[str]]:
    for node in nodes_in(root):
        if node.type == "command" and (name := node.child_by_field_name("name")):
            words = [name, *node.children_by_field_name("argument"), *_after_redirections(node)]
            yield from _starts(list(map(_unquoted, words)))


def scripts_in(text: str, depth: int = 0) -> Iterator[str]:
    """The line itself, and each quoted text in a line that starts a shell."""
    yield text
    root = parsed(text)
    if depth < MAX_NESTING and any(posixpath.basename(words[0]) in _SHELLS for words in _own_programs(root)):
        for node in nodes_in(root):
            if node.type in _TEXTS and not (node.parent and node.parent.type in _TEXTS):
                yield from scripts_in(_unquoted(node), depth + 1)


def programs_in(text: str, *, when_in_doubt: bool) -> Iterator[list[str]]:
    """Each with its arguments. In a line that cannot be parsed, any word may be a program, or none."""
    for script in scripts_in(text):
        root = parsed(script)
        yield from _own_programs(root)
        if when_in_doubt and (root.has_error or len(script) > MAX_COMMAND_CHARS):
            rough = _ROUGH_WORD.findall(script)
            yield from (rough[place : place + 32] for place in range(len(rough)))


def _has_option(arguments: Sequence[str], wanted: str) -> bool:
    """`-rf` is there in `-fr` and in `-r -f`, and `--force` in `--force=yes`."""
    if any(fnmatchcase(word, wanted) or word.startswith(f"{wanted}=") for word in arguments):
        return True
    letters = "".join(word for word in arguments if _SHORT_OPTIONS.fullmatch(word))
    return bool(_SHORT_OPTIONS.fullmatch(wanted)) and set(wanted) <= set(letters)


def _has_operands(arguments: Sequence[str], wanted: Sequence[str], *, has_subcommands: bool) -> bool:
    for place, word in enumerate(arguments):
        if fnmatchcase(word, wanted[0]):
            later = iter(arguments[place + 1 :])
            return all(any(fnmatchcase(other, one) for other in later) for one in wanted[1:])
        is_a_subcommand = has_subcommands and word.replace("-", "").isalpha() and not word.startswith("-")
        if is_a_subcommand and not (place and arguments[place - 1].startswith("-")):
            return False
    return False


def fits(words: Sequence[str], wanted: Sequence[str]) -> bool:
    if not fnmatchcase(posixpath.basename(words[0]), posixpath.basename(wanted[0])):
        return False
    options = [word for word in wanted[1:] if word.startswith("-")]
    operands = [word for word in wanted[1:] if not word.startswith("-")]
    has_options = all(_has_option(words[1:], option) for option in options)
    has_subcommands = wanted[0] in _WITH_SUBCOMMANDS
    return has_options and (not operands or _has_operands(words[1:], operands, has_subcommands=has_subcommands))

"""What a shell command does, as far as its syntax shows. A program that is not known here may do anything."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

MAX_COMMAND_CHARS = 50_000

_BASH = Language(tree_sitter_bash.language())
_LOOKING = {"echo", "printf", "cat", "cd", "pwd", "ls", "find", "grep", "rg", "head", "tail", "nl", "wc"}
_LOOKING |= {"diff", "stat", "du", "df", "which", "test"}
_LOOKING |= {"sed -n", "pip show", "pip list", "git status", "git log", "git diff", "git show"}
_TESTING = {"pytest", "unittest", "jest", "vitest", "npm test", "go test", "cargo test", "make test"}
_ACTING_FLAGS = re.compile(r"-exec|-ok|-delete|-fprint|-fls|--output|--pre|--update|--in-place|-u$")
_LAUNCHERS = (["python", "-m"], ["uv", "run"], ["poetry", "run"], ["npx"])
_REMOVING = {"rm", "unlink", "mv", "tee", "truncate", "git rm", "git mv", "git checkout", "git restore"}


@dataclass(slots=True)
class Command:
    only_looks: bool = True  # running tests counts as looking
    runs_tests: bool = False
    programs: list[list[str]] = field(default_factory=list)  # each with its arguments
    changed: list[str] = field(default_factory=list)  # files
    overwritten: list[str] = field(default_factory=list)  # of those, with a text that the model has written


def parsed(text: str) -> Node:
    return Parser(_BASH).parse(text[:MAX_COMMAND_CHARS].encode(errors="replace")).root_node


def nodes_in(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def _word(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace").strip("'\"") if node else ""


def _words(program: Node) -> list[str]:
    """Without what only launches it."""
    words = [posixpath.basename(_word(program.child_by_field_name("name"))).replace("python3", "python")]
    words += map(_word, program.children_by_field_name("argument"))
    for launcher in _LAUNCHERS:
        if words[: len(launcher)] == launcher and len(words) > len(launcher):
            words = words[len(launcher) :]
    return [words[0], *words[2:]] if words[:2] == ["npm", "run"] else words


def files_changed_by(words: list[str]) -> list[str]:
    names = {words[0], " ".join(words[:2])}
    operands = [word for word in words[1:] if not word.startswith("-")]
    if names & {"sed", "perl"}:
        return operands[1:] if any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in words) else []
    if "cp" in names:
        return operands[-1:]
    return operands if names & _REMOVING else []


def _add_program(command: Command, words: list[str]) -> None:
    names = {words[0], " ".join(words[:2])}
    is_a_test_script = words[0] in ("python", "node") and re.search(r"(?:^|[/_.])tests?[/_.]", " ".join(words[1:2]))
    runs_tests = bool(names & _TESTING or is_a_test_script)
    changed = files_changed_by(words)
    command.only_looks &= bool(runs_tests or names & _LOOKING) and not changed
    command.only_looks &= not any(map(_ACTING_FLAGS.match, words))
    command.runs_tests |= runs_tests
    command.programs.append(words)
    command.changed += changed


def _add_redirect(command: Command, redirect: Node) -> None:
    operators = {child.type for child in redirect.children}
    target = _word(redirect.child_by_field_name("destination"))
    if operators & {">", ">>", ">|", "&>", "&>>"} and not target.startswith("/dev/"):
        command.only_looks = False
        command.changed.append(target)
        name, *operands = command.programs[-1] if command.programs else [""]
        if ">" in operators and (name in ("echo", "printf") or (name == "cat" and not operands)):
            command.overwritten.append(target)


def read_command(text: str) -> Command:
    root = parsed(text)
    command = Command(only_looks=not root.has_error and len(text) <= MAX_COMMAND_CHARS)
    for node in nodes_in(root):
        if node.type == "command":
            _add_program(command, _words(node))
        elif node.type == "file_redirect":
            _add_redirect(command, node)
    if any(words[0] == "cd" for words in command.programs):  # its paths are no longer the chat's
        command.overwritten = []
    return command

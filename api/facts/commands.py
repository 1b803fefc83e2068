"""What a shell command does, as far as its syntax shows. A program that is not known here may do anything."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

MAX_COMMAND_CHARS = 50_000

_BASH = Language(tree_sitter_bash.language())
_PRINTING = {"echo", "printf", "cat"}
_LOOKING = _PRINTING | {"cd", "pwd", "ls", "find", "grep", "rg", "head", "tail", "nl", "wc", "diff", "stat", "du", "df"}
_LOOKING |= {"git status", "git log", "git diff", "git show"}
_TESTING = {"pytest", "unittest", "jest", "vitest", "npm test", "go test", "cargo test", "make test"}
_ACTING_FLAGS = ("-exec", "-ok", "-delete", "-fprint", "-fls", "--output", "--pre")


@dataclass(slots=True)
class Command:
    only_looks: bool = True  # running tests counts as looking
    runs_tests: bool = False
    programs: list[list[str]] = field(default_factory=list)  # each with its arguments
    changed: list[str] = field(default_factory=list)  # files
    overwritten: list[str] = field(default_factory=list)  # of those, with a text that the model has written


def _nodes(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def _word(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace").strip("'\"") if node else ""


def _words(program: Node) -> list[str]:
    words = [posixpath.basename(_word(program.child_by_field_name("name")))]
    words += map(_word, program.children_by_field_name("argument"))
    return words[2:] if words[0].startswith("python") and words[1:2] == ["-m"] and words[2:] else words


def _changed_files(words: list[str]) -> list[str]:
    operands = [word for word in words[1:] if not word.startswith("-")]
    if words[0] == "sed":
        return operands[1:] if any(word.startswith(("-i", "--in-place")) for word in words) else []
    if words[0] == "cp":
        return operands[-1:]
    return operands if words[0] in ("rm", "unlink", "mv", "tee", "truncate") else []


def read_command(text: str) -> Command:
    root = Parser(_BASH).parse(text[:MAX_COMMAND_CHARS].encode(errors="replace")).root_node
    command = Command(only_looks=not root.has_error and len(text) <= MAX_COMMAND_CHARS)
    replaced = []
    for node in _nodes(root):
        if node.type == "command":
            words = _words(node)
            names = {words[0], " ".join(words[:2])}
            has_acting_flag = any(word.startswith(_ACTING_FLAGS) for word in words)
            command.only_looks &= bool(names & (_LOOKING | _TESTING)) and not has_acting_flag
            command.runs_tests |= bool(names & _TESTING)
            command.programs.append(words)
            command.changed += _changed_files(words)
        elif node.type == "file_redirect":
            operators = {child.type for child in node.children}
            target = _word(node.child_by_field_name("destination"))
            if operators & {">", ">>", ">|", "&>", "&>>"} and not target.startswith("/dev/"):
                command.only_looks = False
                command.changed.append(target)
                replaced += [target] if ">" in operators else []
    if len(command.programs) == 1 and command.programs[0][0] in _PRINTING:
        command.overwritten = replaced
    return command

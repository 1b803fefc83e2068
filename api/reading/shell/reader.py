"""Reads a shell line, by tree-sitter's grammar for Bash, at a cost that grows in step with its length."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from tandem.actors.chat.request import Effect
from tandem.api.reading.shell import programs as known
from tandem.api.reading.shell.launchers import Words, launched_by, runs_others, scripts_of
from tandem.api.reading.shell.line import Line, Program
from tandem.api.reading.shell.words import FOUND, UNKNOWN, Expander, text_of
from tandem.packages.patterns import program_name

MAX_LINE_CHARS = 100_000  # on a line that is full of slips, the parser's time grows faster than the line
MAX_HEREDOCS = 2_000  # the parser's time grows with the square of those that are left open

_SPARE_CHARS = 4_000  # with three times a line's length, for what launchers and scripts have read again
_MAX_FOLDER_CHARS = 300
_MAX_KEPT_CHARS = 1_000
_MAX_PIPES = 256  # on a pipeline that ends in a slip, the parser's memory grows with the square of its length
_GUESSED_WORDS = 32
_BASH = Language(tree_sitter_bash.language())
_ANYTHING = Program((UNKNOWN,), "destroys", (UNKNOWN,), is_sure=False)
_ROUGH_COMMAND = re.compile(r"[^\n;&|()`]+")
_ROUGH_WORD = re.compile(r""">+|[^\s<>'"\[\],]+""")
_PIPE = re.compile(r"(?<![|>])\|&?(?!\|)")
_BACKTICKS = re.compile(r"(?<!\\)`([^`]+)`")
_STARTS_A_PROCESS = re.compile(r"system\b|subprocess|child_process|popen|\bexec\w*\(|\bspawn", re.IGNORECASE)
_SEQUENCES = ("program", "subshell", "compound_statement")
_PLAIN = {"word", "raw_string", "number", "comment", "string_content", "variable_name", "heredoc_content"}


@dataclass(slots=True)
class _Shell:
    folder: str = ""


@dataclass(frozen=True, slots=True)
class _Place:
    """What a piece of syntax inherits from those around it."""

    shell: _Shell = field(default_factory=_Shell)
    is_sure: bool = True
    decides_exit: bool = True
    in_background: bool = False
    stdin: str = ""
    redirects: tuple[Node, ...] = ()  # the grammar gives a list's last command's to the whole list

    def aside(self) -> "_Place":
        return _Place(self.shell, self.is_sure, False, self.in_background, self.stdin)


_Parts = list[tuple[Node, _Place]]


def _only_tells_the_exit_code(node: Node) -> bool:
    return node.type == "command" and text_of(node).startswith("echo ") and "$?" in text_of(node)


class _Reader:
    def __init__(self, chars: int) -> None:
        self.programs: list[Program] = []
        self._expander = Expander()
        self._chars_left = 4 * chars + _SPARE_CHARS

    def _affords(self, chars: int) -> bool:
        self._chars_left -= chars + 20
        if self._chars_left < 0 and self.programs[-1:] != [_ANYTHING]:
            self.programs.append(_ANYTHING)
        return self._chars_left >= 0

    def read_script(self, text: str, place: _Place) -> None:
        if not text or not self._affords(len(text)):
            return
        stdin = "" if place.stdin == text else place.stdin
        if text.count("|") > _MAX_PIPES:  # read as a list, in which any command may be fed anything
            text, stdin = _PIPE.sub(";", text), UNKNOWN
        root = Parser(_BASH).parse(text.encode(errors="replace")).root_node
        waiting = [(root, replace(place, stdin=stdin, decides_exit=place.decides_exit and not root.has_error))]
        while waiting:
            waiting += reversed(self._visit(*waiting.pop()))
        if root.has_error:
            self._read_roughly(text, place)

    def _read_roughly(self, text: str, place: _Place) -> None:
        for command in dict.fromkeys(_ROUGH_COMMAND.findall(text)):
            self._guess(tuple(_ROUGH_WORD.findall(command)), place)

    def _visit(self, node: Node, place: _Place) -> _Parts:
        """Gives the parts that are still to be visited."""
        kind = node.type
        children = [child for child in node.named_children if child.type not in _PLAIN]
        if kind == "command":
            return self._command(node, place)
        if kind == "redirected_statement" and (body := node.child_by_field_name("body")):
            return [(body, replace(place, redirects=(*(one for one in children if one != body), *place.redirects)))]
        if kind == "list" and children:
            # After `a || b` has succeeded, either may have.
            is_either = any(child.type == "||" for child in node.children)
            first = replace(place, redirects=(), decides_exit=place.decides_exit and not is_either)
            return [(children[0], first), (children[-1], replace(first, redirects=place.redirects))]
        if kind == "pipeline":
            return self._pipeline(children, place)
        parts = [(redirect, place.aside()) for redirect in place.redirects]
        if kind in _SEQUENCES:
            return parts + self._sequence(node, place)
        if kind == "file_redirect":
            self._redirect(node, (), place)
        elif kind in ("variable_assignment", "for_statement"):
            name = node.child_by_field_name("name") or node.child_by_field_name("variable")
            values = list(map(self._expander.value, node.children_by_field_name("value")))
            self._expander.assign(text_of(name or node), values[0] if len(values) == 1 else FOUND)
            if kind == "for_statement":
                self._add(Program(("<", *values)), place.aside())
        elif kind == "command_substitution":
            place = replace(place, shell=_Shell(place.shell.folder))
        elif kind == "heredoc_redirect":
            self._heredoc(node, place)
        return parts + [(child, place.aside()) for child in children]

    def _sequence(self, node: Node, place: _Place) -> _Parts:
        shell = _Shell(place.shell.folder) if node.type == "subshell" else place.shell
        earlier = replace(place.aside(), shell=shell)
        parts: _Parts = []
        for child in node.children:
            if child.type == "&" and parts:
                parts[-1] = (parts[-1][0], replace(earlier, in_background=True))
            elif child.is_named and child.type != "comment":
                parts.append((child, earlier))
        last = -2 if parts[1:] and _only_tells_the_exit_code(parts[-1][0]) else -1
        if parts and parts[last][1] is earlier:
            parts[last] = (parts[last][0], replace(earlier, decides_exit=place.decides_exit))
        return parts

    def _pipeline(self, commands: list[Node], place: _Place) -> _Parts:
        """From its end, since all start at once: the log of `pytest | tee log` is no change after the tests."""
        parts: _Parts = []
        stdin = place.stdin
        for command in commands:
            own = place if command is commands[-1] else place.aside()
            parts.append((command, replace(own, stdin=stdin)))
            is_printed = text_of(command).startswith(("echo ", "printf "))
            words = self._words(command.children_by_field_name("argument")) if is_printed else (UNKNOWN,)
            stdin = " ".join(word for word in words if word not in ("-e", "-n")).replace("\\n", "\n")
        return parts[::-1]

    def _words(self, nodes: list[Node]) -> Words:
        return tuple(word for node in nodes for word in self._expander.words(node))

    def _command(self, node: Node, place: _Place) -> _Parts:
        name = node.child_by_field_name("name")
        nodes = [*(name.named_children if name else ()), *node.children_by_field_name("argument")]
        redirects = [*node.children_by_field_name("redirect"), *place.redirects]
        redirects += [inner for outer in redirects for inner in outer.children_by_field_name("redirect")]
        stdin, later = place.stdin, []
        for redirect in redirects:
            # The grammar takes the `push` of `git 2>&1 push` for a second destination.
            nodes += redirect.children_by_field_name("destination")[1:] + redirect.children_by_field_name("argument")
            if redirect.type == "heredoc_redirect":
                stdin = self._heredoc(redirect, place)
            elif redirect.type == "herestring_redirect":
                stdin = " ".join(self._words(redirect.named_children))
            later += [child for child in redirect.named_children if child.type != "file_redirect"]
        words = self._words(nodes)
        for redirect in redirects:
            if redirect.type == "file_redirect":
                self._redirect(redirect, words, place)
        # What follows a here-document's opening, as in `cat <<EOF | sh`, is inside it in the grammar.
        is_last = not any(child.type in ("pipeline", "command", "list") for child in later)
        self._run(words, replace(place, stdin=stdin, redirects=(), decides_exit=place.decides_exit and is_last))
        inside = [child for child in node.named_children if not child.type.endswith("_redirect")] + later
        aside = replace(place.aside(), stdin=stdin)
        return [(child, aside) for child in inside if child.type not in _PLAIN]

    def _heredoc(self, node: Node, place: _Place) -> str:
        """Its text. The grammar misses the commands in backticks there."""
        texts = {child.type: text_of(child) for child in node.named_children}
        body = texts.get("heredoc_body", "")
        if re.fullmatch(r"[\w-]*", texts.get("heredoc_start", "")):
            for script in _BACKTICKS.findall(body):
                self.read_script(script, place.aside())
        return body

    def _redirect(self, node: Node, words: Words, place: _Place) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        for target in self._words(node.children_by_field_name("destination")[:1]):
            if operator == "<":
                self._add(Program(("<", target)), place)
            elif ">" in operator and not known.is_a_stream(target) and not (operator == ">&" and target.isdigit()):
                replaces = ">>" not in operator
                is_own = replaces and (words[:1] in (("echo",), ("printf",)) or words == ("cat",))
                effect: Effect = "destroys" if replaces else "changes"
                self._add(Program((">", target), effect, (target,), writes_own_text=is_own), place.aside())

    def _add(self, program: Program, place: _Place) -> None:
        changed = tuple(_in_folder(place.shell.folder, file) for file in program.changed)
        facts = (place.is_sure, program.is_a_launcher, place.decides_exit, place.in_background, program.writes_own_text)
        self.programs.append(Program(program.words, program.effect, changed, *facts))

    def _run(self, words: Words, place: _Place, *, guesses: bool = True) -> None:
        if not words:
            return
        words = known.with_subcommand_first((program_name(words[0]), *words[1:]))
        if UNKNOWN in words[0] or "*" in words[0]:
            operands = tuple(word for word in words[1:] if not word.startswith("-")) if words[1:] else (UNKNOWN,)
            self._add(Program((UNKNOWN, *words[1:]), "destroys", operands), replace(place, is_sure=False))
            self._guess(words[1:] if guesses else (), place)
            return
        launched, scripts = list(filter(None, launched_by(words))), list(filter(None, scripts_of(words, place.stdin)))
        is_a_launcher = bool(launched or scripts) and words[0] not in ("find", "git")
        effect, changed = ("looks", []) if is_a_launcher else known.effect_of(words, place.stdin)
        self._add(Program(words, effect, tuple(changed), is_a_launcher=is_a_launcher), place)
        inner = place.aside() if words[0] in ("find", "xargs", "trap", "alias") else place
        for one in launched:
            if self._affords(sum(map(len, one))):
                self._run(one, inner, guesses=guesses)
        for script in scripts:
            self.read_script(script, replace(inner, shell=place.shell if words[0] == "eval" else replace(place.shell)))
        if words[0] in ("cd", "pushd", "popd"):
            target = words[-1] if words[1:] else "~"
            folder = _in_folder(place.shell.folder, UNKNOWN if target == "-" or words[0] == "popd" else target)
            place.shell.folder = folder if len(folder) <= _MAX_FOLDER_CHARS else UNKNOWN
        elif words[0] in known.INTERPRETERS and _STARTS_A_PROCESS.search(code := "\n".join([*words[1:], place.stdin])):
            if self._affords(len(code)):
                self._read_roughly(code, place)
        elif not (launched or scripts or known.is_known(words) or runs_others(words)) and guesses:
            self._guess(words[1:], place)

    def _guess(self, words: Words, place: _Place) -> None:
        """Any of these words may begin a command, as the `git` of `mise exec -- git push` does."""
        place = replace(place.aside(), is_sure=False, stdin="")
        for start, word in enumerate(words):
            rest = (program_name(word), *words[start + 1 : start + _GUESSED_WORDS])
            if " " in word:
                self.read_script(word.partition("=")[2] if word.startswith("-") else word, place)
            elif word.startswith(">"):
                self._add(Program(rest[:2], "destroys", rest[1:2]), place)
            elif known.is_known(rest) or runs_others(rest):
                if self._affords(8 * (len(words) - start)):
                    self._run(words[start:], place, guesses=False)
            elif not word.startswith("-") and UNKNOWN not in word:
                self.programs.append(Program(rest, "changes", is_sure=False))


def _in_folder(folder: str, path: str) -> str:
    return path if path.startswith("~") else posixpath.join(folder, path.replace("\\", "/"))


def _read(text: str) -> Line:
    reader = _Reader(len(text))
    reader.read_script(text, _Place())
    return Line(tuple(reader.programs))


_read_again = lru_cache(maxsize=2_048)(_read)  # each turn of a chat brings the lines of all the earlier ones


def read_line(text: str) -> Line:
    if len(text) > MAX_LINE_CHARS or text.count("<<") > MAX_HEREDOCS:
        return Line((_ANYTHING,))
    return _read_again(text) if len(text) <= _MAX_KEPT_CHARS else _read(text)

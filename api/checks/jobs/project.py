"""What Tandem has found and read of a project, for one request."""

import posixpath
import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

from tandem.api.checks.guards.against_the_user import forbids
from tandem.api.checks.jobs.desk import Desk, purpose_of
from tandem.api.checks.jobs.search import MAX_LISTED, Findings
from tandem.api.checks.small.looks import may_be_secret
from tandem.api.code.languages import is_product_code, language_of
from tandem.api.code.places import Place, places_in
from tandem.api.code.ranking import MAX_SEARCH_WORDS, code_names_in, ranked_files, ranked_places
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.sentences import clauses_about
from tandem.api.reading.terms import terms_of
from tandem.api.reading.tools import spelt_out

MAX_FILES_READ = 6  # for their ranking
MAX_TINY_FILES, MAX_TINY_LINES = 10, 150  # such a project is shown whole
_PIECE_LINES, _MAX_PIECES = 500, 30  # of a file that the client's tool cuts short
_PROSE = (".md", ".rst", ".txt", ".csv", ".tsv", ".html", ".css")


class Project:
    def __init__(self, ledger: Ledger, request: str, steps: Iterable[Step] = ()) -> None:
        self._ledger = ledger
        self.request = request
        self.findings = Findings()
        self.files: dict[str, str] = {}
        self._pieces: dict[str, list[str]] = {}  # the lines so far of files that the client's tool has cut
        self.with_crlf: set[str] = set()
        self.take(steps)

    def take(self, steps: Iterable[Step]) -> None:
        for step in steps:
            purpose, output = purpose_of(step.call), step.result.output
            is_cut = step.result.is_cut or output.endswith("truncated]")
            if purpose == "find":
                self.findings.add(output)
            elif purpose == "read" and not step.failed:
                self.files[step.path] = output.replace("\r\n", "\n").removesuffix("\r")
                self.with_crlf |= {step.path} if "\r\n" in output else set()
                if is_cut:
                    del self.files[step.path]
                    self._pieces[step.path] = []
            elif purpose == "more":
                self._take_a_piece(shlex.split(step.content)[4], output, is_cut=is_cut)

    def _take_a_piece(self, path: str, output: str, *, is_cut: bool) -> None:
        """Its lines are numbered, so where the client has cut it too, the next begins there. Codex cuts at 10 kB."""
        lines, numbered = self._pieces.pop(path, []), re.findall(r"(?m)^(\d+):(.*?)\r?$", output)
        in_order = takewhile(lambda one: int(one[1][0]) == one[0], enumerate(numbered, len(lines) + 1))
        piece = [line for _, (_, line) in in_order]
        if is_cut or len(piece) < len(numbered):
            if piece[:-1]:  # its last line may be broken off
                self._pieces[path] = lines + piece[:-1]
        elif len(piece) == _PIECE_LINES:
            self._pieces[path] = lines + piece
        else:
            self.files[path] = "\n".join(lines + piece)

    def may_read(self, path: str) -> bool:
        """Settings may hold secrets, so of other files than code and prose only those that the user names."""
        name = posixpath.basename(path)
        said = (message.text for message in self._ledger.request.messages if message.role in ("system", "user"))
        clauses = [clause for text in said if name in text for clause in clauses_about(name, text)]
        is_harmless = language_of(path) or path.endswith(_PROSE) or name in self.request
        return bool(is_harmless) and not may_be_secret(path) and not forbids(self._ledger.meanings, clauses)

    @property
    def is_tiny(self) -> bool:
        lines = self.findings.lines
        return len(lines) <= MAX_TINY_FILES and sum(lines.values()) <= MAX_TINY_LINES

    @property
    def is_in_another_language(self) -> bool:
        """Than the request, few of whose words are in it, and none of whose names it defines."""
        if any(names.intersection(code_names_in(self.request)) for names in self.findings.defined.values()):
            return False
        words = min(MAX_SEARCH_WORDS, sum(len(term) > 3 or not term.isascii() for term in terms_of(self.request)))
        return 3 * sum(map(bool, self.findings.counts.values())) <= words

    @property
    def _wording(self) -> str:
        """With the words of its translation."""
        return " ".join([self.request, *(word for word in self.findings.counts if word not in self.request.lower())])

    @property
    def listed(self) -> list[str]:
        """The project's files, or of a large one what its folder holds."""
        if len(self.findings.lines) < MAX_LISTED:
            return sorted(self.findings.lines)
        return [name for name in self.findings.top_names if not name.startswith(".")][:MAX_LISTED]

    @property
    def fitting_files(self) -> list[str]:
        return ranked_files(self._wording, self.findings.counts, self.findings.defined)

    def worth_reading(self) -> list[str]:
        named = [path for path, lines in self.findings.lines.items() if lines <= MAX_TINY_LINES and self.names(path)]
        if self.is_tiny:
            return list(filter(self.may_read, self.findings.lines))
        code = [path for path in self.fitting_files if is_product_code(path) or self.names(path)]
        return list(filter(self.may_read, dict.fromkeys([*named, *code])))[:MAX_FILES_READ]

    def names(self, path: str) -> bool:
        return bool(re.search(rf"(?<![\w.-]){re.escape(posixpath.basename(path))}(?![\w-])", self.request, re.ASCII))

    def places(self, ran: Collection[tuple[str, str]] = (), clues: str = "") -> list[Place]:
        """The likeliest first."""
        code = [path for path in self.files if is_product_code(path)] or list(self.files)
        places = (place for path in code for place in places_in(path, self.files[path]))
        return ranked_places(
            f"{self._wording} {spelt_out(clues)}",
            [one for one in places if one.is_a_function or one.name[:2] != "__"],
            ran,
        )

    async def read(self, desk: Desk, paths: Sequence[str]) -> None:
        self.take(await desk.look("read", [desk.read(path) for path in paths if path not in self.files]))
        for _ in range(_MAX_PIECES):
            calls = [desk.command("more", self._next_piece(path)) for path in sorted(self._pieces)]
            self.take(await desk.look("more", calls))

    def _next_piece(self, path: str) -> str:
        first = len(self._pieces[path]) + 1
        return f"grep -n '' -- {shlex.quote(path)} | sed -n {first},{first + _PIECE_LINES - 1}p"

"""How a project's own tests are run, and what a run shows."""

import posixpath
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tandem.api.code.languages import PYTHON, language_of

MAX_TEST_FILES = 3

_FAILED = re.compile(
    r"^(?:FAILED|ERROR|FAIL:|ERROR:|--- FAIL:|not ok \d+(?: -)?) +([^\s(].{0,200}?)(?: - (.*)| \(.*)?$"
    r"|^test (\S+) \.\.\. FAILED",
    re.MULTILINE,
)
_SUMMARY = re.compile(
    r"^.{0,60}?(\d+ (?:tests? )?(?:passed|passing|failed)\b[^=\n]{0,60}?)(?: in \d.*|[ =]*)$", re.MULTILINE
)


def python_in(top_names: Collection[str]) -> str:
    """`top_names` are those in the project's folder. Without bytecode, an edit within the same second is seen."""
    folder = next((name for name in (".venv", "venv") if name in top_names), "")
    return f"{folder}/bin/python -B" if folder else "python3 -B"


def command_for(path: str, tests: Sequence[str], top_names: Collection[str], *, has_pytest: bool) -> str:
    """That runs the tests nearest to the file. Empty if there are none."""
    if language_of(path) is PYTHON:
        runner = "pytest -q --tb=no -rfE -p no:cacheprovider -o addopts=" if has_pytest else "unittest"
        files = shlex.join(f"./{test}" if test.startswith("-") else test for test in tests[:MAX_TEST_FILES])
        return f"COLUMNS=300 {python_in(top_names)} -m {runner} {files}" if tests else ""
    if path.endswith(".go"):
        return f"go test {shlex.quote(posixpath.join('.', posixpath.dirname(path)))}" if tests else ""
    if path.endswith(".rs"):
        return "cargo test --offline" if "Cargo.toml" in top_names else ""
    return "npm test" if tests and "package.json" in top_names else ""


@dataclass(frozen=True, slots=True)
class TestRun:
    has_passed: bool
    failures: dict[str, str]  # what each says, by the test's name
    summary: str

    @classmethod
    def read(cls, output: str, *, has_passed: bool) -> "TestRun":
        started = re.sub(r"(?m)^.*_FailedTest.*$", "", output)  # unittest's name for a file that it cannot import
        failures = {name or other: said for name, said, other in _FAILED.findall(started)}
        return cls(has_passed, failures, "".join(_SUMMARY.findall(output)[-1:]))

    @property
    def has_run(self) -> bool:
        """Otherwise a tool or a package is missing."""
        return self.has_passed or bool(self.failures)

    def broken_since(self, before: "TestRun") -> list[str]:
        new = [f"{name}: {said}".rstrip(": ") for name, said in self.failures.items() if name not in before.failures]
        return new or (["the tests no longer run"] if before.has_run and not (self.has_passed or self.failures) else [])

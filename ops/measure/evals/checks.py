"""Whether an answer passes its case. Its code runs in the sandbox, and its page in a browser with no network."""

import contextlib
import json
import os
import re
import secrets
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry

from tandem.actors.errors import TandemError
from tandem.kit.chrome import find_chrome
from tandem.kit.exits import CannotRunError
from tandem.ops.measure.evals.cases import Case, EvalSet
from tandem.ops.measure.sandbox import fresh_sandbox

PAGE_TIMEOUT_S = 30

_FENCE = re.compile(r"^[ \t]*```[ \t]*(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_RUN_TESTS = """
import sys
proof, names = sys.stdin.read(), {"__name__": "answer"}
sources = [(name, open(name, encoding="utf-8").read()) for name in ("answer.py", "tests.py")]
for name, source in sources:
    exec(compile(source, name, "exec"), names)
open(proof, "w").close()  # an answer that exits early with 0 has not passed
"""
_RUN_KIT = "import sys; from tandem.kit.main import run; sys.exit(run(sys.argv[1:]))"
_SAME_ROWS = """
import sqlite3
def rows(query):
    database = sqlite3.connect(":memory:")
    database.executescript({database!r})
    found = [tuple(round(v, 2) if isinstance(v, float) else v for v in row) for row in database.execute(query)]
    if "order by" in {right!r}.lower():
        return found
    return sorted(found, key=lambda row: [(v is None, isinstance(v, str), v or 0) for v in row])
assert rows({given!r}) == rows({right!r})
"""


def code_in(answer: str, *languages: str) -> str:
    """The first fenced block in one of the languages, else the first in none, else the whole answer."""
    blocks = [(language.lower(), code) for language, code in _FENCE.findall(answer)]
    for wanted in (languages, ("",)):
        for language, code in blocks:
            if language in wanted:
                return str(code)
    return answer


def passes(answer: str, case: Case, cases: EvalSet) -> bool:
    if case.pattern and not re.search(case.pattern, answer):
        return False
    if case.json_schema and not _fits_schema(code_in(answer, "json"), case.json_schema):
        return False
    if case.tests and not _python_passes(code_in(answer, "python", "py", "python3"), case.tests):
        return False
    if case.sql and not _gives_same_rows(code_in(answer, "sql", "sqlite"), case.sql, cases.database):
        return False
    if case.steps:
        return _page_passes(code_in(answer, "html"), case.steps)
    return True


def _gives_same_rows(given: str, right: str, database: str) -> bool:
    tests = _SAME_ROWS.format(database=database, right=right, given=given)
    return _python_passes("", tests)


def _fits_schema(text: str, schema: dict[str, Any]) -> bool:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return False
    validator = Draft202012Validator(schema, registry=Registry())  # it fetches no $ref
    return bool(validator.is_valid(value))


def _python_passes(code: str, tests: str) -> bool:
    with fresh_sandbox() as sandbox:
        (sandbox.project / "answer.py").write_text(code, encoding="utf-8", errors="replace")
        (sandbox.project / "tests.py").write_text(tests, encoding="utf-8", errors="replace")
        proof = sandbox.project / secrets.token_hex(8)
        sandbox.run(shlex.join([sys.executable, "-I", "-c", _RUN_TESTS]), stdin=str(proof))
        return proof.exists()


def _run_kit(arguments: list[str], folder: str, chrome: str) -> int:
    environment = {"PATH": os.defpath, "HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8"}
    with subprocess.Popen(
        [sys.executable, "-I", "-c", _RUN_KIT, *arguments],
        cwd=folder,
        env=environment | {"TANDEM_CHROME": chrome, "TANDEM_KIT_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(2 * PAGE_TIMEOUT_S)
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode


def _page_passes(page: str, steps: list[str]) -> bool:
    try:
        chrome = find_chrome()
    except CannotRunError as error:
        raise TandemError(str(error)) from None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "index.html").write_text(page, encoding="utf-8-sig", errors="replace")
        arguments = ["page", ".", "--no-laya", "--widths=1280", f"--timeout={PAGE_TIMEOUT_S}"]
        code = _run_kit([*arguments, *(f"--step={step}" for step in steps)], folder, chrome)
    if code == CannotRunError.exit_code:
        raise TandemError("The browser could not run, so the page was not judged; see `tandem doctor`.")
    return code == 0

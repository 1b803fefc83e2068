"""A five-step page check, from the start of its process to its report."""

import subprocess
import sys
from collections.abc import Iterator

from tandem.actors.errors import TandemError
from tandem.kit.bundle import python_file
from tandem.ops.measure.figures import Figure, Options, medians, scratch, seconds

_PAGE = """<!doctype html><title>List</title><input name="q"><button>Add</button><ul></ul><script>
document.querySelector("button").onclick = () =>
  document.querySelector("ul").append(document.querySelector("input").value);
</script>"""
_STEPS = (
    "type:input[name=q]=milk",
    "click:text=Add",
    "key:Tab",
    "read:document.title",
    "expect:document.body.innerText.includes('milk')",
)
_CHARS_PER_TOKEN = 2  # low on purpose: paths and selectors are cut finely


def measure(options: Options) -> Iterator[Figure]:
    with scratch() as folder:
        (folder / "laya_drive.py").write_text(python_file(), encoding="utf-8")
        (folder / "index.html").write_text(_PAGE)
        command = [sys.executable, "laya_drive.py", "page", ".", "--no-laya"]
        command += [f"--step={step}" for step in _STEPS]

        def check() -> str:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode:
                raise TandemError(done.stderr + done.stdout)
            return done.stdout

        report_tokens = len(check()) / _CHARS_PER_TOKEN
        yield Figure("a passing report, at most", "tandem", report_tokens, "tokens")
        times_s = [seconds(check) for _ in range(options.rounds * 2)]
        yield from medians("a five-step check", {"tandem": times_s}, "s")

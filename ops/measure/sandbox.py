"""The one place where a model's code runs: under bubblewrap, within limits, and the same way every time."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tandem.actors.errors import TandemError

TIMEOUT_S = 10
MAX_MEMORY_BYTES = 2**30
MAX_FILE_BYTES = 2**24
MAX_OUTPUT_CHARS = 2000
UNCONFINED = "TANDEM_UNCONFINED"

_FILE_TIME = 1_700_000_000
_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_TIMING = re.compile(r" in \d+\.\d+s\b")
_LIMITED = f"""
ulimit -c 0 -t {TIMEOUT_S} -f {MAX_FILE_BYTES // 1024}
ulimit -d {MAX_MEMORY_BYTES // 1024} 2>/dev/null  # macOS has no such limit
exec bash -c "$0"
"""


def clipped(text: str, max_chars: int = MAX_OUTPUT_CHARS) -> str:
    if len(text) > max_chars:
        return f"{text[:max_chars]}\n[output truncated]"
    return text


class Sandbox:
    """A command has no network, sees only the system's programs and Python, and writes only to `project`."""

    def __init__(
        self, scratch: Path, max_output_chars: int = MAX_OUTPUT_CHARS, *, for_development: bool = False
    ) -> None:
        """`for_development` gives Python the packages beside Tandem, such as pytest, and the project's own."""
        self._scratch = scratch.resolve()
        self._max_output_chars = max_output_chars
        self._for_development = for_development
        self.project = self._scratch / "project"
        self.project.mkdir()
        self._programs = self._scratch / "bin"
        self._programs.mkdir()
        for name in ("python", "python3"):
            (self._programs / name).symlink_to(Path(sys.executable).resolve())

    def run(self, command: str, stdin: str = "") -> tuple[str, int]:
        """Its output and its exit code."""
        self._fix_file_times()
        with tempfile.TemporaryFile() as output:
            with subprocess.Popen(
                [*self._confinement(), "bash", "-c", _LIMITED, command],
                cwd=self.project,
                env=self._environment(),
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as process:
                ending = ""
                try:
                    process.communicate(stdin.encode(), TIMEOUT_S)
                except subprocess.TimeoutExpired:
                    ending = "\nCommand timed out"
                finally:
                    with contextlib.suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            text = output.read(MAX_FILE_BYTES).decode(errors="replace")
        return (clipped(self._repeatable(text), self._max_output_chars) + ending).strip("\n"), process.returncode

    def _repeatable(self, text: str) -> str:
        text = text.replace(str(self.project), ".").replace(str(self._scratch), "..")
        return _TIMING.sub("", text.replace(self._scratch.name, "scratch"))

    def _fix_file_times(self) -> None:
        """So that `ls -l` says the same in every run."""
        for path in (self._scratch, self.project, *self.project.rglob("*")):
            with contextlib.suppress(OSError):
                os.utime(path, (_FILE_TIME, _FILE_TIME), follow_symlinks=False)

    def _environment(self) -> dict[str, str]:
        development = {
            "PYTHONPATH": f"{self.project}/src:{self.project}:{sysconfig.get_path('purelib')}",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "TMPDIR": "/tmp",
        }
        return {
            "PATH": f"{self._programs}:{os.defpath}",
            "HOME": str(self.project),
            "TMPDIR": str(self.project),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
        } | (development if self._for_development else {})

    def _confinement(self) -> list[str]:
        if os.environ.get(UNCONFINED) == "1":
            return []
        bwrap = shutil.which("bwrap")
        if not bwrap:
            raise TandemError(
                "A model's code runs only under bubblewrap, and there is no `bwrap` on the PATH. Install it; "
                f"or, in a container or an account that you can afford to lose, set {UNCONFINED}=1."
            )
        words = [bwrap, "--unshare-all", "--die-with-parent", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        for folder in (*_SYSTEM_FOLDERS, sys.base_prefix, sys.prefix, str(self._scratch)):
            words += ["--ro-bind-try", folder, folder]
        return [*words, "--bind", str(self.project), str(self.project), "--chdir", str(self.project)]


@contextlib.contextmanager
def fresh_sandbox() -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory(prefix="tandem-sandbox-", ignore_cleanup_errors=True) as folder:
        yield Sandbox(Path(folder))


def require_sandbox() -> None:
    """Before a run: a sandbox that cannot start would otherwise be scored as the model's failure."""
    with fresh_sandbox() as sandbox:
        output, code = sandbox.run("python -c pass")
    if code != 0:
        raise TandemError(f"The sandbox cannot run Python ({output}); check bash and bubblewrap.")

"""Runs a model's shell command within limits, and under bubblewrap where there is one.

Without bubblewrap that guards against accidents only: the command runs as the user, with their files and network.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tandem.actors.errors import TandemError
from tandem.ops.evals.checks import CODE_TIMEOUT_S, MAX_FILE_BYTES, MAX_MEMORY_BYTES

MAX_OUTPUT_CHARS = 2000
FILE_TIME = 1_700_000_000
_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", sys.base_prefix)
_TIMING = re.compile(r" in \d+\.\d+s\b")
_LIMITED = f"""
ulimit -c 0 -t {CODE_TIMEOUT_S} -f {MAX_FILE_BYTES // 1024}
ulimit -v {MAX_MEMORY_BYTES // 1024} 2>/dev/null  # macOS has no limit on address space
exec bash -c "$0"
"""


def clipped(text: str) -> str:
    if len(text) > MAX_OUTPUT_CHARS:
        return f"{text[:MAX_OUTPUT_CHARS]}\n[output truncated]"
    return text


class Shell:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self.project = self._scratch / "project"
        self.project.mkdir()
        self._programs = self._scratch / "bin"
        self._programs.mkdir()
        for name in ("python", "python3"):
            (self._programs / name).symlink_to(Path(sys.executable).resolve())

    def require_working(self) -> None:
        """A shell that cannot start would otherwise be scored as the model's failure."""
        output, code = self.run("python -c pass")
        if code != 0:
            raise TandemError(f"The tasks' shell cannot run Python ({output}); check bash and bubblewrap.")

    def run(self, command: str) -> tuple[str, int]:
        self._fix_file_times()
        with tempfile.TemporaryFile() as output:
            with subprocess.Popen(
                [*self._confinement(), "bash", "-c", _LIMITED, command],
                cwd=self.project,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as process:
                ending = ""
                try:
                    process.wait(CODE_TIMEOUT_S)
                except subprocess.TimeoutExpired:
                    ending = "\nCommand timed out"
                finally:
                    with contextlib.suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            text = output.read(MAX_FILE_BYTES).decode(errors="replace")
        return (clipped(self._repeatable(text)) + ending).strip("\n"), process.returncode

    def _repeatable(self, text: str) -> str:
        text = text.replace(str(self.project), ".").replace(str(self._scratch), "..")
        return _TIMING.sub("", text.replace(self._scratch.name, "scratch"))

    def _fix_file_times(self) -> None:
        """So that `ls -l` says the same in every run."""
        for path in (self._scratch, self.project, *self.project.rglob("*")):
            with contextlib.suppress(OSError):
                os.utime(path, (FILE_TIME, FILE_TIME), follow_symlinks=False)

    def _environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self._programs}:{os.defpath}",
            "HOME": str(self.project),
            "TMPDIR": str(self.project),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
        }

    def _confinement(self) -> list[str]:
        bwrap = shutil.which("bwrap")
        if not bwrap:
            return []
        words = [bwrap, "--unshare-all", "--die-with-parent", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        for folder in _SYSTEM_FOLDERS:
            words += ["--ro-bind-try", folder, folder]
        words += ["--ro-bind", str(self._scratch), str(self._scratch)]
        return [*words, "--bind", str(self.project), str(self.project), "--chdir", str(self.project)]

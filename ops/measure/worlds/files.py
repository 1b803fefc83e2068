"""The kind `files`: a coding agent in a fresh project folder."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from tandem.ops.measure.sandbox import MAX_OUTPUT_CHARS, Sandbox, clipped
from tandem.ops.measure.worlds.base import State, ToolError, World, tool
from tandem.ops.measure.worlds.task import Task


class Files(World):
    system = (
        "You are a coding agent working in the user's project. Use the tools to do what the user asks, "
        "then reply briefly. Paths are relative to the project folder."
    )
    tools = [  # noqa: RUF012 - never changed
        tool("read", "Read a file.", path="string"),
        tool("write", "Create or overwrite a file.", path="string", content="string"),
        tool("edit", "Replace the exact text old with new in a file.", path="string", old="string", new="string"),
        tool("bash", "Run a shell command.", command="string"),
    ]
    allows_new_keys = True  # a backup or a helper script harms nothing
    max_output_chars = MAX_OUTPUT_CHARS

    def __init__(self, task: Task, scratch: Path) -> None:
        super().__init__(task)
        self._sandbox = self._new_sandbox(scratch)
        self._project = self._sandbox.project
        self.system = task.world.system or self.system
        self.restore(task.world.projects.get(task.project or "", {}) | task.files)

    def _new_sandbox(self, scratch: Path) -> Sandbox:
        return Sandbox(scratch)

    def state(self) -> State:
        state = {}
        for path in self._project.rglob("*"):
            with contextlib.suppress(OSError):
                if path.is_file() and not path.is_symlink():
                    state[path.relative_to(self._project).as_posix()] = path.read_text("utf-8", "replace")
        return state

    def restore(self, state: State) -> None:
        shutil.rmtree(self._project, ignore_errors=True)
        self._project.mkdir(exist_ok=True)
        for path, content in state.items():
            self.write(path, content)

    def error(self, message: str) -> str:
        return f"Error: {message}"

    def succeeds(self, command: str) -> bool:
        return self._run_command(command)[1] == 0

    def read(self, path: str) -> str:
        with self._file(path) as file:
            return clipped(file.read_text("utf-8", "replace"), self.max_output_chars) or "(empty file)"

    def write(self, path: str, content: str) -> str:
        with self._file(path) as file:
            file.parent.mkdir(parents=True, exist_ok=True)
            size = file.write_bytes(content.encode(errors="replace"))
        return f"Wrote {size} bytes to {path}"

    def edit(self, path: str, old: str, new: str) -> str:
        with self._file(path) as file:
            text = file.read_text("utf-8", "replace")
        if not old:
            raise ToolError("old must not be empty.")
        if old not in text:
            raise ToolError(f"Could not find the exact text in {path}.")
        if text.count(old) > 1:
            raise ToolError(f"Found {text.count(old)} occurrences of the text in {path}. It must be unique.")
        self.write(path, text.replace(old, new))
        return f"Edited {path}"

    def bash(self, command: str) -> str:
        output, code = self._run_command(command)
        if code != 0:
            return f"{output}\n\nCommand exited with code {code}".lstrip("\n")
        return output or "(no output)"

    def _run_command(self, command: str) -> tuple[str, int]:
        try:
            return self._sandbox.run(command)
        except (OSError, ValueError):  # a NUL in the command, or a project that was deleted
            return "Error: The command could not be started.", 126

    @contextlib.contextmanager
    def _file(self, path: str) -> Iterator[Path]:
        try:
            file = (self._project / path).resolve()
            if not file.is_relative_to(self._project):
                raise ToolError(f"{path} is outside the project.")
            if file.exists() and not file.is_file():
                raise ToolError(f"{path} is not a file.")
            yield file
        except OSError as error:
            raise ToolError(f"{error.strerror}: {path}") from None
        except (ValueError, RuntimeError):
            raise ToolError(f"{path!r} is not a valid path.") from None

"""The three kinds of thing that can be played: a page, a process that speaks JSON lines, and a pair of commands."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import re
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from typing import IO, Any

from tandem.kit.exits import CannotRunError, short
from tandem.kit.page import load_page
from tandem.kit.steps import first_words_of, key_name
from tandem.kit.tab import Tab
from tandem.kit.watch import Watch

_STATE_S = 10
_MAX_LINE_BYTES = 2**20
_CANNOT_RUN_CODES = (126, 127)  # a shell's: not executable, and not found
_HAS_STATE = "typeof tandem_state === 'function'"
_READ_STATE = "async () => JSON.stringify(await window.tandem_state?.()) ?? ''"


class ProgramFailedError(Exception):
    """The program's own fault: it crashed, hung, or gave no state."""


class Program:
    real_time = False
    restarts = True

    def begin(self) -> None:
        """Starts a run."""

    def state(self) -> dict[str, Any]:
        raise NotImplementedError

    def act(self, action: str) -> None:
        raise NotImplementedError

    def close(self) -> None:
        pass


def _as_state(line: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(value, dict):
        return None
    return value


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()


def _last_words(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - 2000))
    tail = file.read().decode(errors="replace").strip()
    return short(tail.rpartition("\n")[2])


class PageProgram(Program):
    real_time = True

    def __init__(self, tab: Tab, url: str, keys: dict[str, str], hold_ms: int) -> None:
        self._tab = tab
        self._url = url
        self._keys = keys
        self._hold_ms = hold_ms
        self.watch = Watch(tab, url)

    def begin(self) -> None:
        try:
            load_page(self._tab, self._url, self.watch, 2 * _STATE_S)
        except Exception as error:
            raise ProgramFailedError(first_words_of(error)) from None
        with contextlib.suppress(ProgramFailedError):  # `state` says what is wrong
            self._do(self._tab.page.wait_for_function(_HAS_STATE, timeout=2000))

    def state(self) -> dict[str, Any]:
        state = self._do(self._tab.page.evaluate(_READ_STATE))
        if (found := _as_state(state.encode(errors="replace"))) is not None:
            return found
        if self.watch.errors:
            raise ProgramFailedError("the page gives no state")
        raise CannotRunError("The page gives no state: add `window.tandem_state = () => ({x, y, dead, won})`.")

    def act(self, action: str) -> None:
        if key := self._keys.get(action):
            self._do(self._tab.page.keyboard.press(key_name(key), delay=self._hold_ms))
        else:
            self._tab.pause(self._hold_ms / 1000)

    def _do(self, call: Any) -> Any:
        try:
            return self._tab.do(call, _STATE_S)
        except Exception as error:
            cause = first_words_of(error)
            if "Unknown key" in str(error):
                raise CannotRunError(f"{cause}: use names such as ArrowRight, Space or a.") from None
            raise ProgramFailedError(cause) from None


class ProcessProgram(Program):
    """It prints its state as a line of JSON, then reads an action's name as a line. Its other lines are ignored."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None

    def begin(self) -> None:
        self.close()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        self._process = subprocess.Popen(
            self._command,
            shell=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
            start_new_session=True,
        )
        self._states: queue.Queue[dict[str, Any] | None] = queue.Queue(64)
        output = self._process.stdout
        threading.Thread(target=self._read, args=(output, self._states), daemon=True).start()

    @staticmethod
    def _read(output: IO[bytes], states: queue.Queue[dict[str, Any] | None]) -> None:
        for line in iter(lambda: output.readline(_MAX_LINE_BYTES), b""):
            if (state := _as_state(line)) is not None:
                states.put(state)
        states.put(None)

    def state(self) -> dict[str, Any]:
        try:
            state = self._states.get(timeout=_STATE_S)
        except queue.Empty:
            raise ProgramFailedError(
                f"no line of JSON came within {_STATE_S} s; print one, and flush, after each action"
            ) from None
        if state is None:
            raise self._early_exit_error()
        return state

    def _early_exit_error(self) -> Exception:
        time.sleep(0.05)  # its exit code follows the end of its output
        code = self._process.poll() if self._process else None
        last_words = _last_words(self._stderr)
        if code in _CANNOT_RUN_CODES:
            return CannotRunError(f"The command cannot be run: {last_words}")
        problem = f"it ended (exit code {code}) before a state with `won` or `dead`"
        if last_words:
            problem += f": {last_words}"
        return ProgramFailedError(problem)

    def act(self, action: str) -> None:
        if self._process and self._process.stdin:
            with contextlib.suppress(OSError):  # the next `state` says how it ended
                os.write(self._process.stdin.fileno(), f"{action}\n".encode())

    def close(self) -> None:
        if self._process:
            _end_group(self._process)
            self._stderr.close()
            self._process = None


class CommandProgram(Program):
    def __init__(self, state: str, act: str, reset: str | None) -> None:
        if "{action}" not in act:
            raise CannotRunError("--act needs {action} where the action's name goes.")
        self._state = state
        self._act = act
        self._reset = reset
        self.restarts = reset is not None

    def begin(self) -> None:
        if self._reset:
            self._run(self._reset)

    def state(self) -> dict[str, Any]:
        output = self._run(self._state)
        for candidate in [output, *reversed(output.splitlines())]:
            if (state := _as_state(candidate)) is not None:
                return state
        printed = short(output.decode(errors="replace"), 80)
        raise ProgramFailedError(f"--state printed no JSON object: {printed}")

    def act(self, action: str) -> None:
        if " " not in action:  # the rule for names leaves nothing else that a shell reads
            self._run(self._act.replace("{action}", action))
            return
        self._run(re.sub(r"""(["']?)\{action\}\1""", lambda _: shlex.quote(action), self._act))

    def _run(self, command: str) -> bytes:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                command,
                shell=True,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            try:
                code = process.wait(_STATE_S)
            except subprocess.TimeoutExpired:
                _end_group(process)
                problem = f"`{short(command, 60)}` did not end within {_STATE_S} s"
                raise ProgramFailedError(problem) from None
            if code:
                problem = f"`{short(command, 60)}` exited with {code}: {_last_words(errors)}"
                if code in _CANNOT_RUN_CODES:
                    raise CannotRunError(problem)
                raise ProgramFailedError(problem)
            output.seek(0)
            return output.read(_MAX_LINE_BYTES)

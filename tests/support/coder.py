"""A coding agent in a real folder, whose model is scripted."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.checks.pending import Pending
from tests.support.guards import tool, turn

TOOLS = (
    tool("read", "path"),
    tool("write", "path", "content"),
    tool("edit", "path", "old", "new"),
    tool("bash", "command"),
)


class Coder:
    def __init__(self, folder, files, system="", read_lines=10_000, **modes):
        self.folder, self.read_lines, self.modes = folder, read_lines, modes
        self.request = ChatRequest((ChatMessage("system", system),) if system else (), TOOLS)
        self.pending = Pending()
        self.asked = []  # every request to the model
        self.before_call = lambda call: None  # may give the call's result
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    @property
    def calls(self):
        return [made for message in self.request.messages for made in message.tool_calls]

    def say(self, words, *answers):
        """The last words of the turns that follow. The model's last answer repeats."""
        self._add(ChatMessage("user", words))
        answers = list(answers or ["Shall I?"])
        for _ in range(40):
            asked, calls, said = turn(self.request, *answers, pending=self.pending, **self.modes)
            self.asked += asked
            answers = answers[len(asked) :] or answers[-1:]
            self._add(ChatMessage("assistant", said, tuple(calls)))
            if not calls:
                return said
            for made in calls:
                self._add(ChatMessage("tool", self.before_call(made) or self.run(made), tool_call_id=made.id))
        raise AssertionError("The turns do not end.")

    def _add(self, message):
        self.request = replace(self.request, messages=(*self.request.messages, message))

    def run(self, made):
        match made.parsed_arguments():
            case {"command": command}:
                environment = {
                    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
                    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                }
                ran = subprocess.run(
                    ["bash", "-c", command], cwd=self.folder, env=environment, capture_output=True, text=True
                )
                return ran.stdout + ran.stderr + f"\nCommand exited with code {ran.returncode}" * bool(ran.returncode)
            case {"path": path, "old": old, "new": new}:
                if self.text(path).count(old) != 1:
                    return "Error: The text does not stand exactly once."
                (self.folder / path).write_bytes(self.text(path).replace(old, new).encode())
                return "Edited."
            case {"path": path}:
                lines = self.text(path).split("\n")
                notice = ["", f"[Showing lines 1-{self.read_lines}.]"] * (len(lines) > self.read_lines)
                return "\n".join(lines[: self.read_lines] + notice)

"""The chat in a terminal."""

import contextlib
import re

from rich.console import Console

from tandem.ops.client import ServerError
from tandem.ops.frontends.conversation import Conversation
from tandem.ops.frontends.terminal_text import without_controls

_HELP = """/new          start again
/model        list the models
/model NAME   go on with that one
/help         show this
/exit         leave, as Ctrl-D does; Ctrl-C stops an answer"""
_COMMAND = re.compile(r"(/[a-z]+)(?:\s+(\S+))?")


def _read_line() -> str:
    try:
        return input("> ").strip()
    except (EOFError, KeyboardInterrupt):
        return "/exit"


class TerminalChat:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    def run(self) -> None:
        self._conversation.client.call("GET", "/health")
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - gives input() its line editing
        self._console.print("/help lists the commands.", style="dim")
        while (line := _read_line()) not in ("/exit", "/quit"):
            try:
                self._take(line)
            except ServerError as error:
                self._console.print(error.message, style="red")

    def answer(self, message: str) -> None:
        answer = ""
        with contextlib.suppress(KeyboardInterrupt):
            reply, pieces = self._conversation.ask(message)
            turn_class = reply.get("x-tandem-class") or "none"
            packages = (reply.get("x-tandem-packages") or "none").replace(",", ", ")
            self._console.print(f"[class: {turn_class}; packages: {packages}]", style="cyan")
            for piece in pieces:
                answer += piece.content
                self._console.print(piece.reasoning, style="dim", end="")
                self._console.print(piece.content, end="")
        self._console.print("\n")
        self._conversation.remember(message, answer)

    def _take(self, line: str) -> None:
        command = _COMMAND.fullmatch(line)
        if line == "/new":
            self._conversation.history.clear()
        elif command and command[1] == "/model":
            self._choose_model(command[2])
        elif command:
            self._console.print(_HELP, style="dim")
        elif line:
            self.answer(line)

    def _choose_model(self, wanted: str | None) -> None:
        names = [entry["id"] for entry in self._conversation.client.call("GET", "/v1/models")["data"]]
        if wanted and wanted in names:
            self._conversation.model = wanted
            self._console.print(f"The model is now {wanted}.", style="dim")
            return
        if wanted:
            self._console.print(f"There is no model {wanted}.", style="red")
        for name in names:
            self._console.print(without_controls(f"{'*' if name == self._conversation.model else ' '} {name}"))

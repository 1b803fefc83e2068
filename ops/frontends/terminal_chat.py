"""`tandem chat`."""

import contextlib
import re
import sys

from rich.console import Console

from tandem.actors.chat.request import Json
from tandem.ops.client import Client, ServerError

# A model's text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


_HELP = """/new          start again
/model        list the models
/model NAME   go on with that one
/help         show this
/exit         leave, as Ctrl-D does; Ctrl-C stops an answer"""
_COMMAND = re.compile(r"(/[a-z]+)(?:\s+(\S+))?")


def chat(client: Client, model: str, headers: dict[str, str], max_tokens: int | None) -> None:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    interactive = sys.stdin.isatty()
    client.call("GET", "/health")
    if interactive:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - gives input() its line editing
        console.print("/help lists the commands.", style="dim")
    messages: list[Json] = []
    while (line := _read_line(interactive)) not in (None, "/exit", "/quit"):
        command = _COMMAND.fullmatch(line or "")
        try:
            if line == "/new":
                messages = []
            elif command and command[1] == "/model":
                model = _choose_model(client, console, model, command[2])
            elif command:
                console.print(_HELP, style="dim")
            elif line:
                asked = [*messages, {"role": "user", "content": line}]
                body = {"model": model, "messages": asked, "max_tokens": max_tokens}
                messages = [*asked, {"role": "assistant", "content": _answer(client, console, body, headers)}]
        except ServerError as error:
            if not interactive:
                raise
            console.print(error.message, style="red")


def _choose_model(client: Client, console: Console, current: str, wanted: str | None) -> str:
    names = [entry["id"] for entry in client.call("GET", "/v1/models")["data"]]
    if wanted in names:
        console.print(f"The model is now {wanted}.", style="dim")
        return str(wanted)
    if wanted:
        console.print(f"There is no model {wanted}.", style="red")
    for name in names:
        console.print(_CONTROL.sub("", f"{'*' if name == current else ' '} {name}"))
    return current


def _read_line(interactive: bool) -> str | None:
    try:
        return input("> " if interactive else "").strip()
    except (EOFError, KeyboardInterrupt):
        return None


def _answer(client: Client, console: Console, body: Json, headers: dict[str, str]) -> str:
    answer = ""
    with contextlib.suppress(KeyboardInterrupt):
        reply, chunks = client.stream(body, headers)
        turn_class = reply.get("x-tandem-class") or "none"
        packages = (reply.get("x-tandem-packages") or "none").replace(",", ", ")
        console.print(f"[class: {turn_class}; packages: {packages}]", style="cyan")
        for chunk in chunks:
            for choice in chunk["choices"]:
                reasoning = choice["delta"].get("reasoning_content") or ""
                content = choice["delta"].get("content") or ""
                answer += content
                console.print(_CONTROL.sub("", reasoning), style="dim", end="")
                console.print(_CONTROL.sub("", content), end="")
    console.print("\n")
    return answer

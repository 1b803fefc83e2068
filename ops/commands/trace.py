"""`tandem trace`: what the model was given, what it wrote, and what came of that."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

from typer import Argument, Option

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.client import Client
from tandem.ops.frontends.terminal_text import printable
from tandem.ops.options import AsJson, Home, Url

_TRACES = "/v1/conductor/traces"
_SHOWN_CHARS = 300
_FIRST_SHOWN = 10
_LOOK_EVERY_S = 0.5


def _line(label: str, text: str) -> str:
    text = " ".join(text.split())
    return f"  {label:<10} {text[:_SHOWN_CHARS]}{'…' if text[_SHOWN_CHARS:] else ''}"


def _said(answer: Json) -> str:
    calls = (f"→ {call['name']} {call['arguments']}" for call in answer["calls"])
    return " ".join([answer["words"], *calls, answer["error"]]).strip() or f"(nothing: {answer['outcome']})"


def _lines(trace: Json, prompts: list[str | Json]) -> Iterator[str]:
    at = time.strftime("%H:%M:%S", time.localtime(trace["at"]))
    yield f"{at}  session {trace['session']}  turn {trace['id']}  {trace['profile']}  {trace['seconds']:.1f} s"
    yield from (_line(given["role"], given["text"]) for given in trace["given"])
    is_plain = not trace["verdicts"] and len(trace["attempts"]) == 1
    for number, attempt in enumerate([None, *trace["attempts"]]):
        if attempt and prompts:
            prompt = prompts[number - 1]
            yield f"  prompt {number}"
            yield prompt if isinstance(prompt, str) else json.dumps(prompt, indent=2, ensure_ascii=False)
        if attempt and not is_plain:
            yield _line(f"answer {number}", _said(attempt))
        for verdict in trace["verdicts"]:
            if verdict["attempt"] == number:
                yield _line("", f"{verdict['guard']}: {verdict['outcome']}. {verdict['fact']}")
    yield _line("delivered", _said(trace["delivered"]))


def _show(client: Client, summary: Json, *, with_prompts: bool, as_json: bool) -> None:
    trace = client.call("GET", f"{_TRACES}/{quote(summary['id'])}") if with_prompts else summary
    print(json.dumps(trace) if as_json else printable("\n".join(_lines(trace, trace.get("prompts", [])))), flush=True)


def _read(client: Client, **query: object) -> list[Json]:
    found = client.call("GET", f"{_TRACES}?{urlencode(query)}")
    if found["kept"] == "off":
        raise TandemError("This server keeps no traces; unset TANDEM_TRACES.")
    return list(found["traces"])


def _write_new(path: Path, text: str) -> None:
    if path.exists():
        raise TandemError(f"{path} exists, and is never overwritten; name a new file.")
    with open(path, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
        file.write(text)


def _export(client: Client, turns: list[Json], to_task: Path | None, to_replay: Path | None) -> None:
    """A session's latest turn holds its whole history."""
    if not turns:
        raise TandemError("There is no trace of that session; `tandem trace` shows those that there are.")
    path = f"{_TRACES}/{quote(turns[-1]['id'])}"
    chat = client.call("GET", path)["chat"]
    if to_replay:
        _write_new(to_replay, json.dumps(chat) + "\n")
        print(f"Wrote the session {chat['id']}. Play it with: tandem bench replay --data {to_replay}")
    if to_task:
        from tandem.ops.measure.worlds.recording import world_file

        _write_new(to_task, world_file(chat, client.call("GET", f"{path}/effects")))
        print(f"Wrote the session {chat['id']}. Run it with: tandem bench tasks --tasks {to_task}")


def trace(
    session: Annotated[str, Argument(help="The beginning of a session's id. [default: all]")] = "",
    follow: Annotated[bool, Option(help="Go on showing turns as they end.")] = True,
    prompts: Annotated[bool, Option("--prompts", help="Show the exact prompt of each answer.")] = False,
    to_task: Annotated[Path | None, Option(help="Write the session as tasks for `tandem bench tasks`.")] = None,
    to_replay: Annotated[Path | None, Option(help="Write the session for `tandem bench replay`.")] = None,
    url: Url = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Show the latest turns, with withdrawn answers and the reasons, and follow new ones."""
    client = Client(url, home)
    turns = _read(client, session=session)
    if to_task or to_replay:
        _export(client, turns, to_task, to_replay)
        return
    turns, after = turns if session else turns[-_FIRST_SHOWN:], ""
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            for turn in turns:
                _show(client, turn, with_prompts=prompts, as_json=as_json)
                after = turn["id"]
            if not follow:
                return
            time.sleep(_LOOK_EVERY_S)
            turns = _read(client, session=session, after=after)

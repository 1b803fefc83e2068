"""`tandem status`, `stop` and `logs`: the server that runs on a home."""

import contextlib
import json
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer
from typer import Option

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import GIB, Settings
from tandem.ops.client import Client, ServerError
from tandem.ops.home import server_process, server_url
from tandem.ops.options import AsJson, Home
from tandem.ops.server_log import has_log, log_lines

_POLL_S = 0.1
_AFTER_DRAINING_S = 30


def _settings(home: Path | None) -> Settings:
    return Settings(home=home) if home else Settings()


def _report(home: Path, process: psutil.Process) -> Json:
    report: Json = {"running": True, "pid": process.pid, "url": server_url(home), "home": str(home)}
    try:
        client = Client(report["url"], home)
        overview = client.call("GET", "/v1/conductor/overview")
        models = client.call("GET", "/v1/conductor/models")["models"]
    except ServerError as error:
        return report | {"not_ready": [error.message], "problems": {}, "in_flight": 0, "models": []}
    loaded = [model for model in models if model["state"] != "unloaded"]
    return report | {key: overview[key] for key in ("not_ready", "problems", "in_flight")} | {"models": loaded}


def _as_text(report: Json) -> str:
    state = "is not ready" if report["not_ready"] else "is ready"
    lines = [f"Tandem {state} at {report['url']} (process {report['pid']}, requests: {report['in_flight']})."]
    for model in report["models"]:
        facts = [model["state"]]
        if model["precision"]:
            facts += [model["precision"], f"{model['context_tokens']} tokens"]
        if model["claim_bytes"]:
            facts.append(f"{model['claim_bytes'] / GIB:.1f} GiB")
        lines.append(f"  {model['model']}: {', '.join(facts)}")
    lines += [f"  {reason}" for reason in report["not_ready"]]
    lines += [f"  without {name}: {problem}" for name, problem in report["problems"].items()]
    return "\n".join(lines)


def status(home: Home = None, as_json: AsJson = False) -> None:
    """Say whether the server runs, and which models it has loaded. Exits with 1 unless it is ready."""
    home = _settings(home).home
    process = server_process(home)
    if process is None:
        print(json.dumps({"running": False}) if as_json else f"No server runs on {home}.")
        raise typer.Exit(1)
    report = _report(home, process)
    print(json.dumps(report) if as_json else _as_text(report))
    raise typer.Exit(bool(report["not_ready"]))


def stop(home: Home = None) -> None:
    """Stop the server, once its requests have ended."""
    settings = _settings(home)
    process = server_process(settings.home)
    if process is None:
        print(f"No server runs on {settings.home}.")
        return
    with contextlib.suppress(psutil.NoSuchProcess):
        process.terminate()
    until = time.monotonic() + settings.drain_s + _AFTER_DRAINING_S
    while server_process(settings.home):
        if time.monotonic() > until:
            raise TandemError(f"The server is still stopping; `kill -9 {process.pid}` ends it at once.")
        time.sleep(_POLL_S)
    print("The server has stopped.")


def logs(
    home: Home = None,
    lines: Annotated[int, Option("--lines", "-n", min=0, max=1_000_000, help="How many of the last ones.")] = 50,
    follow: Annotated[bool, Option("--follow", "-f", help="Go on showing new ones.")] = False,
) -> None:
    """Show the server's log."""
    home = _settings(home).home
    if not has_log(home):
        raise TandemError(f"{home} has no log, since no server has run on it; see --home.")
    with contextlib.suppress(KeyboardInterrupt):
        for text in log_lines(home, lines, follow=follow):
            print(text, end="", flush=True)

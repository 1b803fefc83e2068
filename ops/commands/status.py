"""`tandem status`: the server that runs on a home."""

import json
from pathlib import Path

import psutil
import typer

from tandem.actors.chat.request import Json
from tandem.actors.settings import GIB
from tandem.ops.client import Client, ServerError
from tandem.ops.driver.home import server_process, server_url
from tandem.ops.options import AsJson, Home, settings_of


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
    home = settings_of(home=home).home
    process = server_process(home)
    if process is None:
        print(json.dumps({"running": False}) if as_json else f"No server runs on {home}.")
        raise typer.Exit(1)
    report = _report(home, process)
    print(json.dumps(report) if as_json else _as_text(report))
    raise typer.Exit(bool(report["not_ready"]))

"""`tandem launch`."""

import os
import shutil
import signal
import subprocess
import sys
from typing import Annotated, Any
from urllib.parse import quote

import typer
from typer import Argument, Option

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.agents.clients import AGENTS, KEY_VARIABLE, Target
from tandem.ops.agents.server import ready_server, tell
from tandem.ops.client import Client
from tandem.ops.options import Config, Home, Url

_ASSUMED_CONTEXT_TOKENS = 32_768


def launch(
    client: Annotated[str, Argument(metavar="|".join(AGENTS))],
    arguments: Annotated[list[str] | None, Argument(metavar="[-- ARGS]", help="For the agent.")] = None,
    model: Annotated[str | None, Option(help="One of a running server's, or the one to start with.")] = None,
    keep: Annotated[bool, Option("--keep", help="Leave a server that this starts running afterwards.")] = False,
    url: Url = None,
    home: Home = None,
    config: Config = None,
) -> None:
    """Start a coding agent on this server's model, and the server too if none runs."""
    agent = AGENTS.get(client)
    if agent is None:
        raise TandemError(f"There is no client {client[:80]!r}; there are {', '.join(AGENTS)}.")
    program = shutil.which(client)
    if program is None:
        raise TandemError(f"{client} is not installed. Install it with: npm install -g {agent.package}")
    flags: dict[str, Any] = {"home": home, "config": config}
    settings = Settings(**{name: value for name, value in flags.items() if value})
    if settings.config:
        os.environ["TANDEM_CONFIG"] = str(settings.config.absolute())  # for the port and the key
    server = Client(url, settings.home)
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that what was started is stopped
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    with ready_server(server, settings.model_copy(update={"model": model or settings.model}), keep=keep):
        entry = _entry(server, model)
        context = entry.get("context_length") or _ASSUMED_CONTEXT_TOKENS
        if "context_length" not in entry:
            tell(f"The model's context is not known, so {context} tokens are assumed; give the server --context.")
        elif context < agent.min_context_tokens:
            tell(f"{client} needs about {agent.min_context_tokens} tokens of context, and the model has {context}.")
        key = settings.api_key.get_secret_value() if settings.api_key else "tandem"
        folder = settings.home / "clients" / client
        is_fitted = entry.get("fits_clients", False)
        if is_fitted:
            _tell_what_is_left_out(client)
        sees_images = entry.get("sees_images", False)
        setup = agent.set_up(Target(server.url, key, entry["id"], context, sees_images, folder, is_fitted))
        environment = os.environ | setup.environment | {KEY_VARIABLE: key, "TANDEM_URL": server.url}
        status = _run([program, *setup.flags, *(arguments or [])], environment)
    raise typer.Exit(status if status >= 0 else 128 - status)


def _tell_what_is_left_out(client: str) -> None:
    from tandem.api.fitting.clients import CLIENTS

    if client not in CLIENTS:
        return
    parts = [*CLIENTS[client].left_out, "its tools beyond files and the shell, until a message asks for one"]
    listed = "".join(f"\n  - {part}" for part in parts)
    tell(f"For this small model, the server leaves out of {client}'s prompt:{listed}")
    tell("Your instructions, permissions and MCP tools stay. `tandem serve --fit-clients off` keeps everything.")


def _entry(server: Client, model: str | None) -> Json:
    entries: list[Json] = server.call("GET", "/v1/models")["data"]
    for key in ("id", "root"):
        for entry in entries:
            if entry.get(key) == (model or "tandem"):
                return entry if "context_length" in entry else _loaded(server, entry["id"])
    served = ", ".join(entry["id"] for entry in entries[:20])
    raise TandemError(f"The running server has no model {model}; it has {served}.")


def _loaded(server: Client, name: str) -> Json:
    """A model on this machine has a context only once it is loaded."""
    server.call("POST", "/api/generate", {"model": name})
    entry: Json = server.call("GET", f"/v1/models/{quote(name)}")
    return entry


def _run(command: list[str], environment: dict[str, str]) -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the agent's to handle
    with subprocess.Popen(command, env=environment) as process:
        try:
            return process.wait()
        finally:
            process.terminate()

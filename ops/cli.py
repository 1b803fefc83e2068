"""The `tandem` command. Each command imports what it needs, so that the quick ones stay quick."""

import json
import logging
import sys
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError
from typer import Argument, Option

from tandem.actors.errors import StartupError, TandemError
from tandem.actors.settings import Settings
from tandem.ops import models_command, packages_command, rules_command, server_commands
from tandem.ops.agents.command import launch
from tandem.ops.bench.command import bench
from tandem.ops.client import Client
from tandem.ops.measure.evals.command import evaluate
from tandem.ops.measure.tune.command import tune
from tandem.ops.options import AsJson, Config, Home, Url
from tandem.ops.trace_command import trace

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

Folder = Annotated[Path, Argument(exists=True, file_okay=False, help="The workforce's folder.")]
Precision = Annotated[str | None, Option(metavar="auto|fp32|bf16|fp16|int8|int4", help="[default: auto]")]
Deciders = Annotated[str | None, Option(metavar="none|NAME[=DIR],...", help="[default: laya-english,minilm,self]")]
Backends = Annotated[list[str] | None, Option(metavar="ID=URL", help="An OpenAI-compatible server.")]
Context = Annotated[int | None, Option(help="The context, in tokens.")]
CacheGib = Annotated[float | None, Option(help="The KV cache's budget.")]

_PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def _settings(**flags: Any) -> Settings:
    """A flag wins over its TANDEM_* variable, also where the value is a list of pairs."""
    given = {name: value for name, value in flags.items() if _is_given(value)}
    return Settings(**given)


def _is_given(value: Any) -> bool:
    return value is not None and value is not False and value != []


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tandem {version('tandem-conductor')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """A server for agents and chat on your own machine."""


@app.command()
def serve(
    model: Annotated[
        str | None, Option(help="A hub id, HUB_ID:QUANT, a folder, a GGUF file, or backend:ID/NAME.")
    ] = None,
    model_folders: Annotated[list[Path] | None, Option(help="A folder of more models, loaded on demand.")] = None,
    backend: Backends = None,
    steering: Annotated[
        str | None, Option(metavar="on|off", help="Write a backend's prompts, where it takes raw ones.")
    ] = None,
    engine: Annotated[str | None, Option(metavar="auto|tandem|llama.cpp", help="What runs a GGUF file.")] = None,
    precision: Precision = None,
    deciders: Deciders = None,
    skills: Annotated[list[Path] | None, Option(help="A folder of SKILL.md files, at any depth.")] = None,
    library: Annotated[str | None, Option(metavar="off|shadow|on", help="The router's own search of skills.")] = None,
    workforce: Annotated[Path | None, Option(help="A folder of workers, served as worker/<id>.")] = None,
    context: Context = None,
    cache_gib: CacheGib = None,
    host: Annotated[str | None, Option(help="[default: 127.0.0.1]")] = None,
    port: Annotated[int | None, Option(help="0 takes a free one. [default: 8000]")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another name by which this server is reached.")] = None,
    allow_origin: Annotated[list[str] | None, Option(help="A web origin that may call the library and Laya.")] = None,
    insecure: Annotated[bool, Option("--insecure", help="Listen beyond loopback with no TANDEM_API_KEY.")] = False,
    home: Home = None,
    ray_address: Annotated[str | None, Option(help="Join this Ray cluster instead of starting one.")] = None,
    replicas: Annotated[int | None, Option(help="How many copies of the model to run.")] = None,
    guidance: Annotated[str | None, Option(metavar="auto|lean|full", help="How much goes into notes.")] = None,
    coaching: Annotated[str | None, Option(metavar="auto|on|off", help="Help for a small model.")] = None,
    fit_clients: Annotated[
        str | None, Option(metavar="on|off", help="Shorten Claude Code's and Codex's prompts for a small model.")
    ] = None,
    config: Config = None,
) -> None:
    """Run the server. Every flag has a TANDEM_* variable."""
    flags = dict(locals())
    settings = _settings(decider_models=flags.pop("deciders"), **flags)
    from tandem.ops.serve import serve as run

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("tandem").setLevel(logging.INFO)
    run(settings)


@app.command()
def inspect(
    model: Annotated[str, Argument(help="A hub id, HUB_ID:QUANT, a folder or a GGUF file.")],
    precision: Precision = None,
    context: Context = None,
    cache_gib: CacheGib = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Say how a model would run here and what it needs, without downloading its weights."""
    from tandem.ops.inspection import as_text, inspect_model

    settings = _settings(precision=precision, context=context, cache_gib=cache_gib, home=home)
    report = inspect_model(model, settings)
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        print(as_text(report))


@app.command()
def chat(
    url: Url = None,
    model: Annotated[str, Option(help="tandem, another model, or worker/<id>.")] = "tandem",
    raw: Annotated[bool, Option("--raw", help="Send the prompt with no guidance.")] = False,
    max_tokens: int | None = None,
) -> None:
    """Chat in the terminal, and see each turn's class and packages."""
    from tandem.ops.terminal_chat import chat as run

    headers = {}
    if raw:
        headers["X-Tandem"] = "raw"
    run(Client(url), model, headers, max_tokens)


@app.command(context_settings=_PASSED_ON)
def ask(context: typer.Context) -> None:
    """Ask a decider a question about the text on standard input."""
    from tandem.kit.main import run

    raise typer.Exit(run(["ask", *context.args]))


@app.command(context_settings=_PASSED_ON)
def drive(context: typer.Context) -> None:
    """Check a page or play a game: the playtest kit."""
    from tandem.kit.main import run

    raise typer.Exit(run(context.args))


@app.command()
def doctor(
    model: str | None = None,
    deciders: str | None = None,
    port: int | None = None,
    home: Home = None,
    backend: Backends = None,
    config: Config = None,
) -> None:
    """Check memory, device, models, backends, browser, port and home."""
    from tandem.ops.doctor import examine

    settings = _settings(model=model, decider_models=deciders, port=port, home=home, backend=backend, config=config)
    failed = False
    for finding in examine(settings):
        print(f"{finding.level:<5} {finding.topic:<8} {finding.text}")
        failed |= finding.level == "fail"
    raise typer.Exit(failed)


@app.command()
def migrate(
    home: Home = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the diff.")] = False,
) -> None:
    """Bring the stored texts up to the shipped ones, keeping your edits."""
    from tandem.ops.migrate import migrate as run

    print(run(_settings(home=home).home, dry_run=dry_run))


@app.command()
def backup(folder: Annotated[Path, Argument(help="A new folder, which becomes a home.")], home: Home = None) -> None:
    """Copy a home whole, also while its server runs."""
    from tandem.ops.backup import back_up

    source = _settings(home=home).home
    back_up(source, folder)
    print(f"Copied {source} to {folder}. To restore it, serve with --home {folder}, or put it in the home's place.")


@app.command()
def judge_report(url: Url = None, home: Home = None, as_json: AsJson = False) -> None:
    """Show the test judge's precision at coverage, against the structural reading."""
    from tandem.ops.judge_report import judge_table

    report = Client(url, home).call("GET", "/v1/conductor/judge-report")
    if as_json:
        print(json.dumps(report))
    else:
        print(judge_table(report))


@app.command()
def equivalence(
    decider: Annotated[str | None, Argument(metavar="[NAME[=DIR]|DIR]", help="[default: those of --deciders]")] = None,
    deciders: str | None = None,
    precision: Annotated[str | None, Option(metavar="fp32|bf16|int8")] = None,
) -> None:
    """Hold the served path of a Laya model, batched and sliced, against the plain SDK."""
    from tandem.ops.measure.suites.equivalence import compare_all

    if decider and Path(decider).is_dir():
        decider = f"laya={decider}"
    settings = _settings(decider_models=decider or deciders, decider_precision=precision)
    if not compare_all(settings):
        raise typer.Exit(1)


@app.command()
def gen(
    folder: Folder,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if it is stale.")] = False,
) -> None:
    """Write the workforce's registry of the blocks that may run."""
    from tandem.ops.workforce import generate

    print(generate(folder, check=check))


@app.command()
def roster(folder: Folder, as_json: AsJson = False) -> None:
    """Read and hire a workforce without serving it."""
    from tandem.ops.workforce import hire, roster_json, roster_table

    seats = hire(folder, Settings().skills).seats
    if as_json:
        print(json.dumps(roster_json(seats), indent=2))
    else:
        print(roster_table(seats))


@app.command(context_settings=_PASSED_ON)
def node(context: typer.Context) -> None:
    """Start a node of a cluster: `ray start`, without the part that calls outside addresses."""
    from tandem.actors.cluster import start_node

    start_node(context.args)


@app.command()
def mcp(url: Url = None) -> None:
    """Serve the library, memory, deciders and kit to an MCP client, on stdio."""
    from tandem.ops.mcp_server import mcp_server

    mcp_server(Client(url)).run()


app.command()(server_commands.status)
app.command()(server_commands.stop)
app.command()(server_commands.logs)
app.command("launch")(launch)
app.add_typer(models_command.app, name="models")
app.command("bench")(bench)
app.command("eval")(evaluate)
app.command("tune")(tune)
app.add_typer(packages_command.app, name="packages")
app.add_typer(rules_command.app, name="rules")
app.command()(trace)


def _about_settings(error: ValidationError) -> StartupError:
    messages = []
    for problem in error.errors():
        message = problem["msg"].removeprefix("Value error, ")
        if problem["loc"]:
            field = str(problem["loc"][0])
            message = f"TANDEM_{field.upper()} (or its flag or key): {message}"
        messages.append(message)
    return StartupError("; ".join(messages) + ".")


def main() -> None:
    try:
        app(prog_name="tandem")
    except ValidationError as error:
        sys.exit(f"tandem: {_about_settings(error).message}")
    except TandemError as error:
        sys.exit(f"tandem: {error.message}")
    except OSError as error:
        sys.exit(f"tandem: {error}")

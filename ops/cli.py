"""The `tandem` command: its list of commands, and how their errors are shown."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer
from pydantic import ValidationError
from typer import Option

from tandem.actors.errors import StartupError, TandemError
from tandem.ops.agents.command import launch
from tandem.ops.bench.command import bench
from tandem.ops.command_groups import GroupedCommands
from tandem.ops.commands import models, packages, rules, service
from tandem.ops.commands.ask import ask
from tandem.ops.commands.backup import backup
from tandem.ops.commands.chat import chat
from tandem.ops.commands.doctor import doctor
from tandem.ops.commands.drive import drive
from tandem.ops.commands.equivalence import equivalence
from tandem.ops.commands.gen import gen
from tandem.ops.commands.inspect import inspect
from tandem.ops.commands.judge_report import judge_report
from tandem.ops.commands.logs import logs
from tandem.ops.commands.mcp import mcp
from tandem.ops.commands.migrate import migrate
from tandem.ops.commands.node import node
from tandem.ops.commands.roster import roster
from tandem.ops.commands.run import run
from tandem.ops.commands.serve import serve
from tandem.ops.commands.status import status
from tandem.ops.commands.stop import stop
from tandem.ops.commands.trace import trace
from tandem.ops.measure.evals.command import evaluate
from tandem.ops.measure.tune.command import tune

app = typer.Typer(
    cls=GroupedCommands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tandem {version('tandem-conductor')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """A server for agents and chat on your own machine."""


app.command()(serve)
app.command()(run)
app.command()(inspect)
app.command()(chat)
app.command(context_settings=_PASSED_ON)(ask)
app.command(context_settings=_PASSED_ON)(drive)
app.command()(doctor)
app.command()(migrate)
app.command()(backup)
app.command()(judge_report)
app.command()(equivalence)
app.command()(gen)
app.command()(roster)
app.command(context_settings=_PASSED_ON)(node)
app.command()(mcp)
app.command()(status)
app.command()(stop)
app.command()(logs)
app.command("launch")(launch)
app.add_typer(models.app, name="models")
app.command("bench")(bench)
app.command("eval")(evaluate)
app.command("tune")(tune)
app.add_typer(packages.app, name="packages")
app.add_typer(rules.app, name="rules")
app.add_typer(service.app, name="service")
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

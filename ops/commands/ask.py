"""`tandem ask`."""

import typer


def ask(context: typer.Context) -> None:
    """Ask a decider a question about the text on standard input."""
    from tandem.kit.main import run

    raise typer.Exit(run(["ask", *context.args]))

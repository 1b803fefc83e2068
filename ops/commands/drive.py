"""`tandem drive`."""

import typer


def drive(context: typer.Context) -> None:
    """Check a page or play a game: the playtest kit."""
    from tandem.kit.main import run

    raise typer.Exit(run(context.args))

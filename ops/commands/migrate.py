"""`tandem migrate`."""

from typing import Annotated

from typer import Option

from tandem.ops.options import Home, settings_of


def migrate(
    home: Home = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the diff.")] = False,
) -> None:
    """Bring the stored texts up to the shipped ones, keeping your edits."""
    from tandem.ops.upkeep.migration import migrate as run

    print(run(settings_of(home=home).home, dry_run=dry_run))

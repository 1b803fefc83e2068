"""`tandem backup`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from tandem.ops.options import Home, settings_of


def backup(folder: Annotated[Path, Argument(help="A new folder, which becomes a home.")], home: Home = None) -> None:
    """Copy a home whole, also while its server runs."""
    from tandem.ops.upkeep.backup import back_up

    source = settings_of(home=home).home
    back_up(source, folder)
    print(f"Copied {source} to {folder}. To restore it, serve with --home {folder}, or put it in the home's place.")

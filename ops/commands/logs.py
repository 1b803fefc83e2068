"""`tandem logs`."""

import contextlib
from typing import Annotated

from typer import Option

from tandem.actors.errors import TandemError
from tandem.ops.driver.server_log import has_log, log_lines
from tandem.ops.options import (
    Home,
    settings_of,
)


def logs(
    home: Home = None,
    lines: Annotated[int, Option("--lines", "-n", min=0, max=1_000_000, help="How many of the last ones.")] = 50,
    follow: Annotated[bool, Option("--follow", "-f", help="Go on showing new ones.")] = False,
) -> None:
    """Show the server's log."""
    home = settings_of(home=home).home
    if not has_log(home):
        raise TandemError(f"{home} has no log, since no server has run on it; see --home.")
    with contextlib.suppress(KeyboardInterrupt):
        for text in log_lines(home, lines, follow=follow):
            print(text, end="", flush=True)

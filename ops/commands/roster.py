"""`tandem roster`."""

import json

from tandem.actors.settings import Settings
from tandem.ops.options import (
    AsJson,
    Folder,
)


def roster(folder: Folder, as_json: AsJson = False) -> None:
    """Read and hire a workforce without serving it."""
    from tandem.ops.driver.workforce import hire, roster_json, roster_table

    seats = hire(folder, Settings().skills).seats
    if as_json:
        print(json.dumps(roster_json(seats), indent=2))
    else:
        print(roster_table(seats))

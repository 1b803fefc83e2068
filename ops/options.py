"""The flags that many commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Url = Annotated[str | None, Option(help="The server. [default: TANDEM_URL, or http://127.0.0.1:8000]")]
Home = Annotated[Path | None, Option(help="Where all state is kept. [default: the platform's user data folder]")]
Config = Annotated[
    Path | None, Option(help="A TOML file of settings. [default: config.toml in the user's config folder]")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

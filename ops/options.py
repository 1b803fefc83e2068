"""The flags that many commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tandem.actors.settings import Settings

Url = Annotated[str | None, Option(help="The server. [default: TANDEM_URL, or http://127.0.0.1:8000]")]
Home = Annotated[Path | None, Option(help="Where all state is kept. [default: the platform's user data folder]")]
Config = Annotated[
    Path | None, Option(help="A TOML file of settings. [default: config.toml in the user's config folder]")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Folder = Annotated[Path, Argument(exists=True, file_okay=False, help="The workforce's folder.")]
Precision = Annotated[str | None, Option(metavar="auto|fp32|bf16|fp16|int8|int4", help="[default: auto]")]
Deciders = Annotated[str | None, Option(metavar="none|NAME[=DIR],...", help="[default: laya-english,minilm,self]")]
Backends = Annotated[list[str] | None, Option(metavar="ID=URL", help="An OpenAI-compatible server.")]
Context = Annotated[int | None, Option(help="The context, in tokens.")]
CacheGib = Annotated[float | None, Option(help="The KV cache's budget.")]


def settings_of(**flags: Any) -> Settings:
    """A flag wins over its TANDEM_* variable, also where the value is a list of pairs."""
    given = {name: value for name, value in flags.items() if _is_given(value)}
    return Settings(**given)


def _is_given(value: Any) -> bool:
    return value is not None and value is not False and value != []

"""`tandem chat`."""

from typing import Annotated

from typer import Option

from tandem.ops.client import Client
from tandem.ops.options import Url


def chat(
    url: Url = None,
    model: Annotated[str, Option(help="tandem, another model, or worker/<id>.")] = "tandem",
    raw: Annotated[bool, Option("--raw", help="Send the prompt with no guidance.")] = False,
    max_tokens: int | None = None,
) -> None:
    """Chat in the terminal, and see each turn's class and packages."""
    from tandem.ops.frontends.terminal_chat import chat as run

    headers = {}
    if raw:
        headers["X-Tandem"] = "raw"
    run(Client(url), model, headers, max_tokens)

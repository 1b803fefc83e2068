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
    """Chat in the terminal, and see each turn's guidance.

    Piped input is one message.
    """
    from tandem.ops.frontends.conversation import Conversation
    from tandem.ops.frontends.single_message import single_message
    from tandem.ops.frontends.terminal_chat import TerminalChat

    headers = {"X-Tandem": "raw"} if raw else {}
    terminal = TerminalChat(Conversation(Client(url), model, max_tokens=max_tokens, headers=headers))
    message = single_message([])
    if message is None:
        terminal.run()
    else:
        terminal.answer(message)

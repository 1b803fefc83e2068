"""`tandem run`."""

from typing import Annotated

from typer import Argument, Option

from tandem.ops.client import Client
from tandem.ops.options import Url


def run(
    model: Annotated[str, Argument(help="tandem, another model, or worker/<id>.")],
    prompt: Annotated[list[str] | None, Argument(help="It follows any piped input, in the same message.")] = None,
    system: Annotated[str | None, Option(help="A system prompt.")] = None,
    max_tokens: Annotated[int | None, Option(help="The longest answer.")] = None,
    url: Url = None,
) -> None:
    """Print a model's answer to a prompt or to piped input.

    With neither, chat in the terminal.
    """
    from tandem.ops.frontends.conversation import Conversation
    from tandem.ops.frontends.single_answer import print_answer
    from tandem.ops.frontends.single_message import single_message
    from tandem.ops.frontends.terminal_chat import TerminalChat

    conversation = Conversation(Client(url), model, system=system, max_tokens=max_tokens)
    message = single_message(prompt or [])
    if message is None:
        TerminalChat(conversation).run()
    else:
        print_answer(conversation, message)

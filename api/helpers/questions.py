"""What the helper roles ask, and the text that they ask it of."""

from tandem.actors.chat.request import ChatMessage
from tandem.actors.messages.decider import Option, Question
from tandem.api.chat.turn import Turn
from tandem.api.reading.words import without_tags

_MESSAGE_CHARS = 600
_MESSAGES = 12


def yes_or_no(instructions: str) -> Question:
    return Question("noul", instructions, (Option("false"), Option("true")))


def _line(message: ChatMessage) -> str:
    text = without_tags(message.text)[:_MESSAGE_CHARS]
    calls = "".join(f" [calls {call.name}]" for call in message.tool_calls)
    return f"{message.role}: {text}{calls}"


def transcript(turn: Turn) -> str:
    """The end of a session, without notes or system prompts."""
    recent = turn.request.messages[-_MESSAGES:]
    lines = [_line(message) for message in recent if message.role != "system"]
    lines.append(f"assistant: {turn.answer[:_MESSAGE_CHARS]}")
    return "\n".join(lines)

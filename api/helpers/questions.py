"""What the helper roles ask, and the text that they ask it of."""

from tandem.actors.messages.decider import Option, Question
from tandem.api.chat.turn import Turn
from tandem.api.conductor.words import without_tags

_MESSAGE_CHARS = 600
_MESSAGES = 12


def yes_or_no(instructions: str) -> Question:
    return Question("noul", instructions, (Option("false"), Option("true")))


def transcript(turn: Turn) -> str:
    """The end of a session, without notes or system prompts."""
    lines = [
        f"{m.role}: {without_tags(m.text)[:_MESSAGE_CHARS]}" + "".join(f" [calls {c.name}]" for c in m.tool_calls)
        for m in turn.request.messages[-_MESSAGES:]
        if m.role != "system"
    ]
    return "\n".join([*lines, f"assistant: {turn.answer[:_MESSAGE_CHARS]}"])

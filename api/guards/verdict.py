"""What a guard looks at, and what it may say."""

from dataclasses import dataclass
from typing import Literal

from tandem.actors.chat.request import ToolCall


@dataclass(frozen=True, slots=True)
class Proposal:
    """An answer that the client has not seen."""

    words: str = ""
    calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True, slots=True)
class Objection:
    """It has no way to demand a change: whether to make one is always the model's choice."""

    fact: str  # a sentence that both the model and the user may read
    # What becomes of an answer that stays as it is: it passes, its calls are withheld, or it is marked as doubtful.
    outcome: Literal["let through", "withheld", "marked"] = "let through"
    ask_once: bool = False  # a model that gives the same answer again is believed
    # For coaching: the next answer may be held to these tools, as far as they only look, or with none to words.
    held_to: tuple[str, ...] | None = None
    line: str = ""  # what the user is told, if not the guards' usual notice
    is_for_the_user: bool = False  # the model cannot mend it, so it is not asked again

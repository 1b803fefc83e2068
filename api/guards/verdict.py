"""What a guard looks at, and what it may say."""

from dataclasses import dataclass

from tandem.actors.chat import ToolCall


@dataclass(frozen=True, slots=True)
class Proposal:
    """An answer that the client has not seen."""

    words: str = ""
    calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True, slots=True)
class AskAgain:
    reason: str  # the model reads it
    must_call: bool = False
    tools: tuple[str, ...] = ()  # the call must be of one of these; empty allows all
    in_words: bool = False  # no call is allowed


@dataclass(frozen=True, slots=True)
class KeepFirst:
    """The later calls are needless, or need the results of these and can be made on the next turn."""

    count: int


Verdict = AskAgain | KeepFirst | None  # None accepts

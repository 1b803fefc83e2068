"""To the LLM actor. It also takes the messages of `model` and, as the decider `self`, those of `decider`."""

from dataclasses import dataclass

from tandem.actors.actor import Message, Subscription
from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.request import ChatRequest


@dataclass(frozen=True, slots=True)
class Generate(Subscription[list[ChatEvent]]):
    """Events come in whatever batch has gathered."""

    id: str
    request: ChatRequest
    with_progress: bool = False


@dataclass(frozen=True, slots=True)
class Cancel(Message[None]):
    id: str


@dataclass(frozen=True, slots=True)
class CancelAll(Message[None]):
    """The API actor has died, and its callers with it."""


@dataclass(frozen=True, slots=True)
class Hold(Message[None]):
    """Answered once the engine stands between two steps or layers. It stays until `Resume`, or the lease ends."""

    number: int
    lease_ms: float


@dataclass(frozen=True, slots=True)
class Resume(Message[None]):
    number: int


@dataclass(frozen=True, slots=True)
class EngineStats:
    running: int = 0
    waiting: int = 0
    cache_bytes: int = 0
    cache_budget_bytes: int = 0
    steps: int = 0


@dataclass(frozen=True, slots=True)
class ReadStats(Message[EngineStats]):
    pass


@dataclass(frozen=True, slots=True)
class CountTokens(Message[list[int]]):
    texts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CountPrompt(Message[int]):
    request: ChatRequest


@dataclass(frozen=True, slots=True)
class PassGate(Message[bool | None]):
    """Runs the quality gate in idle time, and answers whether the loaded arithmetic passes. None: the run has died."""

"""An answer as it arrives, in a form that belongs to no wire format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tandem.actors.chat.request import Json


@dataclass(frozen=True, slots=True)
class Accepted:
    """Always the first event: the request is valid and has a place in the queue."""

    input_tokens: int = field(default=0, kw_only=True, compare=False)  # an estimate, if that is all there is yet
    # What the model was given: the text of its prompt, or the body that went to a backend's chat route.
    sent: str | Json = field(default="", kw_only=True, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Logprob:
    token: bytes
    logprob: float
    top: tuple["Logprob", ...] = ()


@dataclass(frozen=True, slots=True)
class ToolCallDelta:
    """The first delta of an index has the id and the name; later ones add to the arguments."""

    index: int
    arguments: str
    id: str = ""
    name: str = ""
    extra: Json | None = None


@dataclass(frozen=True, slots=True)
class Delta:
    content: str = ""
    reasoning: str = ""
    tool_calls: tuple[ToolCallDelta, ...] = ()
    logprobs: tuple[Logprob, ...] = ()
    extra: Json | None = None  # a backend's own fields of the message, passed on


@dataclass(frozen=True, slots=True)
class Usage:
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    extra: Json | None = None


@dataclass(frozen=True, slots=True)
class Finished:
    reason: str  # stop, length or tool_calls
    usage: Usage | None
    extra: Json | None = None  # a backend's own fields of the whole reply
    stop_sequence: str | None = None


@dataclass(frozen=True, slots=True)
class Reading(Accepted):
    """The engine is about to read more of the prompt. Only a request that asks for progress is told."""

    read_tokens: int
    prompt_tokens: int


ChatEvent = Accepted | Delta | Finished


def joined_calls(deltas: Iterable[Delta]) -> list[ToolCallDelta]:
    """Each call whole, from its pieces."""
    calls: dict[int, list[ToolCallDelta]] = {}
    for delta in deltas:
        for piece in delta.tool_calls:
            calls.setdefault(piece.index, []).append(piece)
    return [_joined(pieces) for pieces in calls.values()]


def _joined(pieces: Sequence[ToolCallDelta]) -> ToolCallDelta:
    name = next((piece.name for piece in pieces if piece.name), "")
    return replace(pieces[0], name=name, arguments="".join(piece.arguments for piece in pieces))

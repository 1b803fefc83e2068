"""A chat request and its answer, in a form that belongs to no wire format."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]
ToolChoice = Literal["auto", "none", "required"]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the client sent it back, so possibly broken

    def parsed_arguments(self) -> Json:
        """Arguments that are no JSON object are kept as text, so that the model sees what it got wrong."""
        try:
            value = json.loads(self.arguments.strip() or "{}", strict=False)
        except (ValueError, RecursionError):
            value = None
        return value if isinstance(value, dict) else {"invalid_arguments": self.arguments}


def new_call_id() -> str:
    return f"call_{secrets.token_hex(12)}"


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Role
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    reasoning: str = ""
    note: str = ""  # the conductor's guidance, which the model reads after the text
    wire: Json | None = field(default=None, compare=False)  # as it came, for a backend


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str = ""
    parameters: Json = field(default_factory=dict)

    @property
    def properties(self) -> Json:
        properties = self.parameters.get("properties")
        return properties if isinstance(properties, dict) else {}

    @property
    def required(self) -> list[Any]:
        required = self.parameters.get("required")
        return required if isinstance(required, list) else []


@dataclass(frozen=True, slots=True)
class Sampling:
    """None takes the model's default."""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    repetition_penalty: float | None = None
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0
    logit_bias: tuple[tuple[int, float], ...] = ()
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: tuple[ChatMessage, ...]
    tools: tuple[Tool, ...] = ()
    tool_choice: ToolChoice = "auto"
    allowed_tools: tuple[str, ...] = ()  # empty allows all of `tools`
    parallel_tool_calls: bool = True
    response_schema: Json | None = None
    sampling: Sampling = Sampling()
    max_tokens: int | None = None
    least_room_tokens: int = 1  # a prompt that leaves the answer less than this is too long
    stop: tuple[str, ...] = ()
    ignore_eos: bool = False
    top_logprobs: int | None = None  # None: no logprobs; 0: the chosen token's only
    thinking: bool | None = None
    thinking_cap_tokens: int | None = None
    wire: Json | None = field(default=None, compare=False)  # the fields beside `messages` as they came, for a backend

    def without_wire(self) -> "ChatRequest":
        """The wire form doubles a request's size, and may hold images that a local model never sees."""
        return replace(self, wire=None, messages=tuple(replace(message, wire=None) for message in self.messages))

    @property
    def callable_tools(self) -> tuple[Tool, ...]:
        if self.tool_choice == "none":
            return ()
        return tuple(tool for tool in self.tools if not self.allowed_tools or tool.name in self.allowed_tools)


@dataclass(frozen=True, slots=True)
class Accepted:
    """Always the first event: the request is valid and has a place in the queue."""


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


ChatEvent = Accepted | Delta | Finished


def joined_calls(deltas: Iterable[Delta]) -> list[ToolCallDelta]:
    """Each call whole, from its pieces."""
    calls: dict[int, ToolCallDelta] = {}
    for piece in (piece for delta in deltas for piece in delta.tool_calls):
        first = calls.setdefault(piece.index, replace(piece, arguments=""))
        calls[piece.index] = replace(first, name=first.name or piece.name, arguments=first.arguments + piece.arguments)
    return list(calls.values())

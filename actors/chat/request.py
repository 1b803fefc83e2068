"""A chat request, in a form that belongs to no wire format.

The fields are the whole truth. Two things travel beside them, for a backend, and never override one:
`extra` has the keys that Tandem does not know or that were sent empty, and `spelling` names the
client's choices among ways to say the same thing.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]
ToolChoice = Literal["auto", "none", "required"]
Effect = Literal["looks", "changes", "destroys"]


@dataclass(frozen=True, slots=True, weakref_slot=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the client sent it back, so possibly broken
    extra: Json | None = field(default=None, compare=False, repr=False)

    def parsed_arguments(self) -> Json:
        """Arguments that are no JSON object are kept as text, so that the model sees what it got wrong."""
        value = self._value()
        if isinstance(value, dict):
            return value
        return {"invalid_arguments": self.arguments}

    @property
    def has_whole_arguments(self) -> bool:
        return isinstance(self._value(), dict)

    def _value(self) -> Any:
        try:
            return json.loads(self.arguments.strip() or "{}", strict=False)
        except (ValueError, RecursionError):
            return None


def new_call_id() -> str:
    return f"call_{secrets.token_hex(12)}"


def _placeholder(noun: str) -> str:
    return f"[An attached {noun} is left out: this model cannot see it.]"


@dataclass(frozen=True, slots=True)
class TextPart:
    text: str
    extra: Json | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class ImagePart:
    url: str  # an address, or the image itself as a `data:` URL
    extra: Json | None = field(default=None, compare=False, repr=False)

    @property
    def text(self) -> str:
        return _placeholder("image")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()


@dataclass(frozen=True, slots=True)
class OtherPart:
    """Audio, a file, or whatever else only a backend can read."""

    noun: str  # what its placeholder calls it
    fields: Json  # the whole part

    @property
    def text(self) -> str:
        return _placeholder(self.noun)


Part = TextPart | ImagePart | OtherPart


def _text_of(parts: Iterable[Part]) -> str:
    return "\n".join(part.text for part in parts)


def _reworded(parts: Sequence[TextPart], text: str) -> Sequence[TextPart]:
    if _text_of(parts) == text:
        return parts
    if not text:
        return ()
    if not parts:
        return (TextPart(text),)
    return (replace(parts[-1], text=text),)


def _fitted(parts: Sequence[Part], text: str) -> tuple[Part, ...]:
    """The parts of a rewritten text. An attachment stays as long as its placeholder does."""
    fitted: list[Part] = []
    words: list[TextPart] = []
    for part in parts:
        if isinstance(part, TextPart):
            words.append(part)
        elif part.text in text:
            before, _, after = text.partition(part.text)
            fitted += _reworded(words, before.removesuffix("\n"))
            fitted.append(part)
            words = []
            text = after.removeprefix("\n")
    return (*fitted, *_reworded(words, text))


@dataclass(frozen=True, slots=True)
class ChatMessage:
    """`text` is `parts` joined by line breaks, with a placeholder for each part that is not text.

    Change either, by `replace(message, text=...)` or `message.with_parts(...)`, and the other follows.
    """

    role: Role
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    reasoning: str = ""
    note: str = ""  # the conductor's guidance, which the model reads after the text
    is_error: bool = False  # the client says that this call failed
    is_retry: bool = False  # Tandem wrote it, to ask again: no user has said it, and no tool has run
    extra: Json | None = field(default=None, compare=False)
    spelling: frozenset[str] = field(default=frozenset(), compare=False)
    _parts: tuple[Part, ...] = ()  # empty if the content is a plain string

    def __post_init__(self) -> None:
        if self._parts and _text_of(self._parts) != self.text:
            object.__setattr__(self, "_parts", _fitted(self._parts, self.text))
            object.__setattr__(self, "text", _text_of(self._parts))

    def with_parts(self, parts: Sequence[Part]) -> "ChatMessage":
        return replace(self, text=_text_of(parts), _parts=tuple(parts))

    @property
    def parts(self) -> tuple[Part, ...]:
        if self.is_plain and self.text:
            return (TextPart(self.text),)
        return self._parts

    @property
    def is_plain(self) -> bool:
        """Its content is a string, not a list of parts."""
        return not self._parts

    @property
    def images(self) -> tuple[ImagePart, ...]:
        return tuple(part for part in self._parts if isinstance(part, ImagePart))

    @property
    def has_attachments(self) -> bool:
        return any(not isinstance(part, TextPart) for part in self._parts)

    @property
    def hashed_text(self) -> str:
        """What a hash takes for the content, since every image has the same placeholder."""
        return "\0".join([self.text, *(image.digest for image in self.images)])


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str = ""
    parameters: Json = field(default_factory=dict)
    extra: Json | None = field(default=None, compare=False, repr=False)
    effect: Effect | None = field(default=None, compare=False, repr=False)  # as its maker states it
    is_listed: bool = field(default=True, repr=False)  # if not, a local model knows of it from a message

    @property
    def properties(self) -> Json:
        properties = self.parameters.get("properties")
        return properties if isinstance(properties, dict) else {}

    @property
    def required(self) -> list[Any]:
        required = self.parameters.get("required")
        return required if isinstance(required, list) else []


def annotated_effect(annotations: object) -> Effect | None:
    """By MCP's hints."""
    match annotations:
        case {"readOnlyHint": True}:
            return "looks"
        case {"destructiveHint": True}:
            return "destroys"
        case {"readOnlyHint": False} | {"destructiveHint": False}:
            return "changes"
    return None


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
    min_room_tokens: int = 1  # a prompt that leaves the answer less than this is too long
    stop: tuple[str, ...] = ()
    ignore_eos: bool = False
    top_logprobs: int | None = None  # None: no logprobs; 0: the chosen token's only
    thinking: bool | None = None
    thinking_cap_tokens: int | None = None
    extra: Json | None = field(default=None, compare=False)
    reasoning_effort: str | None = None
    user: str | None = None  # whom the client is asking for
    stream: bool = False
    thinking_is_advice: bool = False  # the conductor chose `thinking`, and a warm cache counts for more
    spelling: frozenset[str] = field(default=frozenset(), compare=False)
    constrain_calls: bool = False  # where Tandem writes the prompt, a call is held to its schema even under `auto`
    hosted_tools: tuple[str, ...] = ()  # left out, since only a provider's own servers can run them
    is_plain_text: bool = False  # the one message is the whole prompt, and no chat template is applied
    words_only: bool = False  # a prompt that Tandem writes keeps its tools, for the cache, and a grammar allows no call
    grammar_tools: tuple[Tool, ...] = ()  # narrower schemas for the grammar; the prompt shows `tools`
    caller: str = ""  # a local model's cache serves another caller no more than the system prompt and the tools

    def without_extras(self) -> "ChatRequest":
        """They can be large, and a local model never reads them."""
        messages = list(self.messages)
        for index, message in enumerate(messages):
            if message.extra:
                messages[index] = replace(message, extra=None)
        return replace(self, messages=tuple(messages), extra=None)

    @property
    def estimated_tokens(self) -> int:
        """At four bytes each, for where there is no tokenizer."""
        chars = sum(len(tool.name) + len(tool.description) + len(json.dumps(tool.parameters)) for tool in self.tools)
        for message in self.messages:
            chars += (
                len(message.text.encode(errors="replace"))
                + len(message.note)
                + sum(len(call.arguments) for call in message.tool_calls)
            )
        return chars // 4 + 4 * len(self.messages)

    @property
    def begun_answer(self) -> str:
        """The words of a last assistant message, which the model goes on from. A grammar must see an answer whole."""
        last = self.messages[-1]
        is_free = self.response_schema is None and self.tool_choice != "required"
        return last.text if last.role == "assistant" and not last.tool_calls and is_free and self.messages[1:] else ""

    @property
    def callable_tools(self) -> tuple[Tool, ...]:
        if self.tool_choice == "none" or self.words_only:
            return ()
        if not self.allowed_tools:
            return self.tools
        return tuple(tool for tool in self.tools if tool.name in self.allowed_tools)

"""The four tools that a small model is shown, and what it takes to stand them in for a client's own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool, ToolCall


def _tool(name: str, description: str, *arguments: str) -> Tool:
    properties = {argument: {"type": "string"} for argument in arguments}
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(arguments)})


FAMILIAR = {
    tool.name: tool
    for tool in (
        _tool("read", "Read a file.", "path"),
        _tool("write", "Create or overwrite a file.", "path", "content"),
        _tool("edit", "Replace the exact text old with new in a file.", "path", "old", "new"),
        _tool("bash", "Run a shell command.", "command"),
    )
}


class UnsendableError(Exception):
    """A call has no form among the client's tools. The message is for the user."""


def renamed(call: ToolCall, name: str, arguments: Mapping[str, object]) -> ToolCall:
    return replace(call, name=name, arguments=to_json(arguments))


class Bridge(ABC):
    """Turns the calls and results of one request into the familiar ones, and new calls back."""

    stands_for: dict[str, str]  # the client's tool, by the name of each familiar one that it can serve

    @abstractmethod
    def __init__(self, request: ChatRequest) -> None: ...

    @abstractmethod
    def to_model(self, call: ToolCall) -> ToolCall: ...

    @abstractmethod
    def result_to_model(self, call: ToolCall, result: ChatMessage) -> ChatMessage:
        """`call` is a familiar one."""

    @abstractmethod
    def to_client(self, call: ToolCall, files: Mapping[str, str]) -> ToolCall:
        """`call` is a familiar one, and `files` are the texts that the chat has shown, by their paths."""

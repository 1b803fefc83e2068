"""The wire formats that clients may chat in."""

from typing import Any

from tandem.api.wire.anthropic.format import AnthropicMessages
from tandem.api.wire.completions import OpenAICompletions
from tandem.api.wire.format import WireFormat
from tandem.api.wire.ollama.format import OllamaChat, OllamaGenerate
from tandem.api.wire.openai_chat.format import OpenAIChat
from tandem.api.wire.responses.format import OpenAIResponses

OPENAI_CHAT = OpenAIChat()
ANTHROPIC_MESSAGES = AnthropicMessages()

OLLAMA_CHAT = OllamaChat()
OLLAMA_GENERATE = OllamaGenerate()
OLLAMAS_ROUTES = "/api/"

OLLAMA_FORMATS: list[WireFormat[Any]] = [OLLAMA_CHAT, OLLAMA_GENERATE]
FORMATS: list[WireFormat[Any]] = [OPENAI_CHAT, ANTHROPIC_MESSAGES, OpenAIResponses(), OpenAICompletions()]
FORMATS += OLLAMA_FORMATS


def chat_format_of(path: str) -> WireFormat[Any] | None:
    for wire_format in FORMATS:
        if path == wire_format.path or path.startswith(f"{wire_format.path}/"):
            return wire_format
    return None


def format_of(path: str) -> WireFormat[Any]:
    """Tandem's own routes have OpenAI's errors and credential."""
    return chat_format_of(path) or (OLLAMA_CHAT if path.startswith(OLLAMAS_ROUTES) else OPENAI_CHAT)

"""Where one server departs from OpenAI's format: learnt from its replies and its refusals, and applied to requests."""

import json
import re
from dataclasses import dataclass, replace
from itertools import takewhile

from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, ToolCall
from tandem.api.wire.openai_chat.backend_request import backend_body

_LIMITS = ("max_tokens", "max_completion_tokens")
_ABOUT_THE_LIMIT = re.compile(r"max_tokens|max_completion_tokens|in the completion|output tokens")
_TOO_LARGE = re.compile(
    r"too (?:large|high|big)|exceed|at most|less than|greater than the|<=|maximum context|context (?:length|window)",
    re.IGNORECASE,
)


def _mended_call(call: ToolCall) -> ToolCall:
    if call.arguments.strip() and call.has_whole_arguments:
        return call
    return replace(call, arguments=json.dumps(call.parsed_arguments(), ensure_ascii=False))


def _mended_history(messages: tuple[ChatMessage, ...]) -> tuple[ChatMessage, ...]:
    """Many templates refuse a second system message, and arguments that are no JSON object."""
    systems = list(takewhile(lambda message: message.role == "system", messages))
    if len(systems) > 1:
        joined = replace(systems[0], text="\n\n".join(message.text for message in systems))
        messages = (joined, *messages[len(systems) :])
    return tuple(
        replace(message, tool_calls=tuple(map(_mended_call, message.tool_calls))) if message.tool_calls else message
        for message in messages
    )


def _for_ollama(request: ChatRequest) -> ChatRequest:
    """It ignores `tool_choice`, so it is shown only the tools that may be called."""
    if request.thinking is False:
        request = replace(request, reasoning_effort="none")
    return replace(request, tools=request.callable_tools, allowed_tools=(), spelling=request.spelling - set(_LIMITS))


def _without(body: Json, *keys: str) -> Json:
    return {key: value for key, value in body.items() if key not in keys}


@dataclass(slots=True)
class Quirks:
    is_ollama: bool = False
    reasoning_key: str | None = None
    refuses_template_options: bool = False  # vLLM, with a Mistral tokenizer
    limit_key: str | None = None

    def body(self, model: str, request: ChatRequest) -> Json:
        request = replace(request, messages=_mended_history(request.messages))
        if self.is_ollama:
            request = _for_ollama(request)
        body = backend_body(model, request)
        if self.is_ollama or self.reasoning_key == "reasoning":
            for message in body.get("messages", ()):
                if "reasoning_content" in message:
                    message["reasoning"] = message.pop("reasoning_content")
        if self.refuses_template_options:
            body = _without(body, "chat_template_kwargs")
        if self.limit_key and request.max_tokens and not request.is_plain_text:
            body = _without(body, *_LIMITS) | {self.limit_key: request.max_tokens}
        return body

    def after_refusal(self, body: Json, said: str) -> Json | None:
        """The body to send in place of one that got a 400, if the refusal says what to change."""
        if "chat_template" in said and "chat_template_kwargs" in body:
            return _without(body, "chat_template_kwargs")
        limit = next((body[key] for key in _LIMITS if body.get(key)), None)
        if limit is None or not _ABOUT_THE_LIMIT.search(said):
            return None
        if _TOO_LARGE.search(said):  # without one, the server's own is in force, which is the lower
            return _without(body, *_LIMITS) | ({"max_tokens": None} if "prompt" in body else {})
        other = next((key for key in _LIMITS if key not in body and key in said), None)
        if other and "prompt" not in body:
            return _without(body, *_LIMITS) | {other: limit}
        return None

    def learn(self, refused: Json, taken: Json) -> None:
        """Only from a change that worked, or one caller's bad request would change everyone's."""
        if "chat_template_kwargs" in refused.keys() - taken.keys():
            self.refuses_template_options = True
        self.limit_key = next((key for key in _LIMITS if key in taken and key not in refused), self.limit_key)

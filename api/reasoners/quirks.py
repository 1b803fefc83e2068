"""Where one server departs from OpenAI's format: learnt from its replies and its refusals, and applied to requests."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, ToolCall
from tandem.api.reasoners.listing import Program
from tandem.api.reasoners.remedies import remedied, without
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


def _narrowed(request: ChatRequest, program: Program) -> ChatRequest:
    """No way to name the tools that may be called works on all servers, so the others are left out."""
    if request.words_only:
        request = replace(request, tool_choice="none")
    if request.allowed_tools or program == "Ollama":  # which ignores even `tool_choice: none`
        request = replace(request, tools=request.callable_tools, allowed_tools=())
    return request


def _for_ollama(request: ChatRequest) -> ChatRequest:
    if request.thinking is False:
        request = replace(request, reasoning_effort="none")
    return replace(request, spelling=request.spelling - set(_LIMITS))


@dataclass(slots=True)
class Quirks:
    program: Program = ""
    reasoning_key: str | None = None
    refuses_template_options: bool = False  # vLLM, with a Mistral tokenizer
    limit_key: str | None = None
    opens_thoughts: dict[bool | None, bool] = field(default_factory=dict)  # its prompt does, by a request's `thinking`

    def body(self, model: str, request: ChatRequest) -> Json:
        request = _narrowed(replace(request, messages=_mended_history(request.messages)), self.program)
        if self.program == "Ollama":
            request = _for_ollama(request)
        body = backend_body(model, request)
        if self.program == "Ollama" or self.reasoning_key == "reasoning":
            for message in body.get("messages", ()):
                if "reasoning_content" in message:
                    message["reasoning"] = message.pop("reasoning_content")
        if self.program in ("llama.cpp", "LM Studio") and "repetition_penalty" in body:
            body.setdefault("repeat_penalty", body.pop("repetition_penalty"))
        if self.refuses_template_options:
            body = without(body, "chat_template_kwargs")
        if self.limit_key and request.max_tokens and not request.is_plain_text:
            body = without(body, *_LIMITS) | {self.limit_key: request.max_tokens}
        return body

    def after_refusal(self, body: Json, said: str) -> Json | None:
        """The body to send in place of one that was refused, if the refusal says what to change."""
        if another := remedied(body, said):
            return another
        limit = next((body[key] for key in _LIMITS if body.get(key)), None)
        if limit is None or not _ABOUT_THE_LIMIT.search(said):
            return None
        if _TOO_LARGE.search(said):  # without one, the server's own is in force, which is the lower
            return without(body, *_LIMITS) | ({"max_tokens": None} if "prompt" in body else {})
        other = next((key for key in _LIMITS if key not in body and key in said), None)
        if other and "prompt" not in body:
            return without(body, *_LIMITS) | {other: limit}
        return None

    def learn(self, refused: Json, taken: Json) -> None:
        """Only from a change that worked, or one caller's bad request would change everyone's."""
        if "chat_template_kwargs" in refused.keys() - taken.keys():
            self.refuses_template_options = True
        self.limit_key = next((key for key in _LIMITS if key in taken and key not in refused), self.limit_key)

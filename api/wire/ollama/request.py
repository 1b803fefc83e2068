"""Ollama's requests, to the neutral form."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Literal

from tandem.actors.chat.request import ChatMessage, ChatRequest, ImagePart, Sampling, TextPart, Tool, ToolCall
from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import check_request
from tandem.api.wire.ollama.body import GenerateBody, Message, OllamaBody, OllamaChatBody, Options
from tandem.api.wire.ollama.context import turns_in
from tandem.api.wire.openai_chat.body import Call
from tandem.api.wire.status_lines import without_status_lines

_IMAGE_TYPES = {"/9j/": "jpeg", "R0lG": "gif", "UklG": "webp"}  # by how their base64 begins
_NOT_SUPPORTED = {
    "suffix": "write the model's own fill-in tokens into `prompt`, with `raw`",
    "template": "write the whole prompt yourself, with `raw`",
}


def _image(content: str) -> ImagePart:
    if content.startswith("data:"):
        return ImagePart(content)
    return ImagePart(f"data:image/{_IMAGE_TYPES.get(content[:4], 'png')};base64,{content}")


def _call(call: Call, made_up_id: str) -> ToolCall:
    arguments = call.function.arguments
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {}, ensure_ascii=False)
    return ToolCall(call.id or made_up_id, call.function.name, text)


def _read_messages(messages: Sequence[Message]) -> Iterator[ChatMessage]:
    """Most clients keep no ids, so a result answers the first open call of its tool."""
    unanswered: list[ToolCall] = []
    for place, given in enumerate(messages):
        if given.role == "thinking":  # Continue sends a model's thoughts back as a message of their own
            continue
        calls = [_call(call, f"call_{place}_{index}") for index, call in enumerate(given.tool_calls or [])]
        reasoning = without_status_lines(given.thinking or "")
        message = ChatMessage(given.role, given.content or "", tuple(calls), reasoning=reasoning)
        if given.role == "assistant":
            unanswered = calls
        elif given.role == "tool":
            fitting = [call for call in unanswered if call.id == given.tool_call_id]
            fitting = fitting or [call for call in unanswered if call.name == given.tool_name] or unanswered
            message = replace(message, tool_call_id=fitting[0].id if fitting else given.tool_call_id or "")
            unanswered = [call for call in unanswered if call.id != message.tool_call_id]
        if given.images:
            message = message.with_parts([*map(_image, given.images), *[TextPart(message.text)] * bool(message.text)])
        yield message


def _request(body: OllamaBody, messages: Sequence[Message], tools: tuple[Tool, ...] = ()) -> ChatRequest:
    options = body.options or Options()
    effort = body.think.replace("max", "high") if isinstance(body.think, str) else None
    request = ChatRequest(
        messages=tuple(_read_messages(messages)),
        tools=tools,
        response_schema=body.format if isinstance(body.format, dict) else {"type": "object"} if body.format else None,
        sampling=Sampling(
            temperature=options.temperature,
            top_p=options.top_p,
            top_k=options.top_k,
            min_p=options.min_p,
            repetition_penalty=options.repeat_penalty or None,
            presence_penalty=options.presence_penalty or 0.0,
            frequency_penalty=options.frequency_penalty or 0.0,
            seed=None if options.seed == -1 else options.seed,
        ),
        max_tokens=max(0, options.num_predict or 0) or None,
        stop=tuple(filter(None, options.stop or [])),
        top_logprobs=(body.top_logprobs or 0) if body.logprobs else None,
        thinking=None if body.think is None else bool(body.think),
        reasoning_effort=effort,
        stream=body.stream is not False,
    )
    check_request(request, body.model or "")
    return request


def read_chat(body: OllamaChatBody) -> ChatRequest:
    functions = [tool.function for tool in body.tools or []]
    tools = tuple(Tool(one.name, one.description or "", one.parameters or {}) for one in functions)
    return _request(body, body.messages or [], tools)


def read_generate(body: GenerateBody) -> ChatRequest:
    for field, advice in _NOT_SUPPORTED.items():
        if getattr(body, field):
            raise BadRequestError(f"`{field}` is not supported; {advice}.", param=field)
    if body.raw and (body.system or body.images or body.context or (body.model or "").startswith("worker/")):
        raise BadRequestError(
            "`raw` takes a prompt alone: no `system`, `images` or `context`, and no worker.", param="raw"
        )
    system = [Message(role="system", content=body.system)] if body.system else []
    roles: tuple[Literal["user", "assistant"], ...] = ("user", "assistant")
    earlier = [Message(role=role, content=text) for role, text in zip(cycle(roles), turns_in(body.context))]
    request = _request(body, [*system, *earlier, Message(role="user", content=body.prompt, images=body.images)])
    return replace(request, is_plain_text=bool(body.raw))

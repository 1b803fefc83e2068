"""A client's messages and tools, to the neutral form."""

import json
from collections.abc import Collection
from typing import Any, cast

from tandem.actors.chat.request import (
    ChatMessage,
    ImagePart,
    Json,
    OtherPart,
    Part,
    Role,
    TextPart,
    Tool,
    ToolCall,
    annotated_effect,
)
from tandem.api.wire.openai_chat import body
from tandem.api.wire.openai_chat.spelling import NO_CONTENT, ROLE_ALIASES
from tandem.api.wire.status_lines import without_status_lines

_TEXT_TYPES = ("text", "input_text", "output_text", "refusal")
_IMAGE_TYPES = ("image_url", "input_image", "image")


def _extra(sent: Json, known: Collection[str]) -> Json:
    """An empty value stays, because the neutral form does not tell it from a missing one."""
    return {key: value for key, value in sent.items() if key not in known or not value}


def _function_extra(sent: Json, known: Collection[str], known_in_function: Collection[str]) -> Json | None:
    extra = _extra(sent, (*known, "type", "function"))
    if in_function := _extra(sent["function"], known_in_function):
        extra["function"] = in_function
    return extra or None


def read_tool(tool: body.OfferedTool, sent: Json) -> Tool:
    function = tool.function
    extra = _function_extra(sent, (), ("name", "description", "parameters"))
    effect = annotated_effect(sent["function"].get("annotations") or sent.get("annotations"))
    return Tool(function.name, function.description or "", function.parameters or {}, extra, effect)


def _read_call(call: body.Call, sent: Json) -> ToolCall:
    arguments = call.function.arguments
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments or {}, ensure_ascii=False)
    extra = _function_extra(sent, ("id",), ("name", "arguments"))
    return ToolCall(call.id or "", call.function.name, arguments, extra)


def _read_text(part: body.Part, sent: Json) -> TextPart:
    extra = _extra(sent, ("text", "refusal"))
    if part.type == "text":
        extra.pop("type", None)
    return TextPart(part.text or part.refusal or "", extra or None)


def _read_image(sent: Json) -> ImagePart | OtherPart:
    image = sent.get("image_url")
    if isinstance(image, str):
        image = {"url": image}
    if not isinstance(image, dict) or not isinstance(image.get("url"), str):
        return OtherPart("image", sent)
    extra = _extra(sent, ("type", "image_url"))
    if in_image := _extra(image, ("url",)):
        extra["image_url"] = in_image
    return ImagePart(image["url"], extra or None)


def _read_part(part: body.Part | str, sent: Any) -> Part:
    if isinstance(part, str):
        return TextPart(part)
    if part.type in _TEXT_TYPES:
        return _read_text(part, sent)
    if part.type in _IMAGE_TYPES:
        return _read_image(sent)
    if part.type == "input_audio":
        return OtherPart("audio clip", sent)
    return OtherPart("file", sent)


def _without_status(value: Any) -> Any:
    if isinstance(value, str):
        return without_status_lines(value)
    if isinstance(value, TextPart):
        return TextPart(without_status_lines(value.text), value.extra)
    return value


def _spelling(message: body.Message, sent: Json) -> frozenset[str]:
    spelling: set[str] = set()
    if message.role in ROLE_ALIASES:
        spelling.add(message.role)
    if "content" not in sent:
        spelling.add(NO_CONTENT)
    return frozenset(spelling)


def _read_answer(message: body.Message, sent: Json, text: str) -> ChatMessage:
    sent = {key: _without_status(value) for key, value in sent.items()}
    calls = map(_read_call, message.tool_calls or [], sent.get("tool_calls") or [])
    return ChatMessage(
        "assistant",
        without_status_lines(text),
        tuple(calls),
        reasoning=without_status_lines(message.reasoning_content or ""),
        extra=_extra(sent, ("role", "content", "tool_calls", "reasoning_content")) or None,
        spelling=_spelling(message, sent),
    )


def _read_prompt(message: body.Message, sent: Json, text: str) -> ChatMessage:
    return ChatMessage(
        cast(Role, ROLE_ALIASES.get(message.role, message.role)),
        text,
        tool_call_id=message.tool_call_id or "",
        extra=_extra(sent, ("role", "content", "tool_call_id")) or None,
        spelling=_spelling(message, sent),
    )


def read_message(message: body.Message, sent: Json) -> ChatMessage:
    is_answer = message.role == "assistant"
    read = _read_answer if is_answer else _read_prompt
    if not isinstance(message.content, list):
        return read(message, sent, message.content or "")
    parts = list(map(_read_part, message.content, sent["content"]))
    if is_answer:
        parts = list(map(_without_status, parts))
    return read(message, sent, "").with_parts(parts)

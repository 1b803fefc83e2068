"""Neutral messages and tools, as a backend takes them."""

from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ImagePart, Json, OtherPart, Part, TextPart, Tool, ToolCall
from tandem.api.wire.openai_chat.spelling import NO_CONTENT, ROLE_ALIASES


def _as_function(function: Json, extra: Json | None) -> Json:
    extra = extra or {}
    return extra | {"type": "function", "function": extra.get("function", {}) | function}


def write_tool(tool: Tool) -> Json:
    function: Json = {"name": tool.name}
    if tool.description:
        function["description"] = tool.description
    if tool.parameters:
        function["parameters"] = tool.parameters
    return _as_function(function, tool.extra)


def _write_call(call: ToolCall) -> Json:
    written = _as_function({"name": call.name, "arguments": call.arguments}, call.extra)
    if call.id:
        written["id"] = call.id
    return written


def _write_part(part: Part) -> Json:
    if isinstance(part, OtherPart):
        return part.fields
    extra = part.extra or {}
    if isinstance(part, ImagePart):
        image = extra.get("image_url", {}) | {"url": part.url}
        return extra | {"type": "image_url", "image_url": image}
    if extra.get("type") == "refusal":
        return extra | {"refusal": part.text}
    return {"type": "text"} | extra | {"text": part.text}


def _with_note(parts: tuple[Part, ...], note: str) -> tuple[Part, ...]:
    """The note joins the last text, since servers put different things between parts."""
    if not note:
        return parts
    *earlier, last = parts
    if isinstance(last, TextPart):
        return (*earlier, replace(last, text=last.text + note))
    return (*parts, TextPart(note))


def _content(message: ChatMessage) -> str | list[Json]:
    if message.is_plain:
        return message.text + message.note
    return list(map(_write_part, _with_note(message.parts, message.note)))


def _role(message: ChatMessage) -> str:
    for alias in message.spelling:
        if ROLE_ALIASES.get(alias) == message.role:
            return alias
    return message.role


def write_message(message: ChatMessage) -> Json:
    written: Json = {"role": _role(message)}
    if content := _content(message):
        written["content"] = content
    if message.reasoning:
        written["reasoning_content"] = message.reasoning
    if message.tool_calls:
        written["tool_calls"] = list(map(_write_call, message.tool_calls))
    if message.tool_call_id:
        written["tool_call_id"] = message.tool_call_id
    for key, value in (message.extra or {}).items():
        written.setdefault(key, value)
    if NO_CONTENT not in message.spelling:
        written.setdefault("content", "")
    return written

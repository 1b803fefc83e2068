"""A request for a message, to the neutral form."""

import json
import re
from collections.abc import Iterator, Sequence

from tandem.actors.chat.request import (
    ChatMessage,
    ChatRequest,
    ImagePart,
    Part,
    Sampling,
    TextPart,
    Tool,
    ToolCall,
    ToolChoice,
    annotated_effect,
)
from tandem.api.wire.anthropic.body import Block, InnerBlock, InputMessage, InputToolChoice, MessagesBody, Source
from tandem.api.wire.checks import check_request
from tandem.api.wire.status_lines import without_status_lines
from tandem.api.wire.steady_prompt import with_content, with_one_system_prompt

_TOOL_CHOICES: dict[str, ToolChoice] = {"auto": "auto", "any": "required", "tool": "required", "none": "none"}
_THINKING = {"enabled": True, "adaptive": None, "between_tools": None, "disabled": False}
_SAYS_IT_FAILED = re.compile(r"error|exit code", re.IGNORECASE)


def read_request(body: MessagesBody) -> ChatRequest:
    given = [InputMessage(role="system", content=body.system or ""), *body.messages]
    choice = body.tool_choice or InputToolChoice(type="auto")
    output_format = (body.output_config and body.output_config.format) or body.output_format
    request = ChatRequest(
        messages=with_one_system_prompt(read for message in given for read in _read_message(message)),
        tools=_read_tools(body),
        hosted_tools=tuple(tool.type or tool.name or "" for tool in body.tools or [] if tool.input_schema is None),
        tool_choice=_TOOL_CHOICES[choice.type],
        allowed_tools=(choice.name,) if choice.type == "tool" else (),
        parallel_tool_calls=choice.type != "tool" and not choice.disable_parallel_tool_use,
        response_schema=output_format.schema_ if output_format else None,
        sampling=Sampling(body.temperature, body.top_p, body.top_k),
        max_tokens=1 if body.max_tokens == 0 else body.max_tokens,
        stop=tuple(filter(None, body.stop_sequences or [])),
        thinking=_THINKING[body.thinking.type if body.thinking else "disabled"],
        thinking_cap_tokens=body.thinking.budget_tokens if body.thinking else None,
        user=body.metadata.user_id if body.metadata else None,
        stream=bool(body.stream),
    )
    check_request(request, body.model or "")
    return request


def _blocks(content: str | Sequence[Block]) -> Sequence[Block]:
    if isinstance(content, str):
        return [Block(type="text", text=content)]
    return content


def _read_tools(body: MessagesBody) -> tuple[Tool, ...]:
    """A deferred tool is offered once the chat has referred to it."""
    blocks = [block for message in body.messages for block in _blocks(message.content)]
    inner = [inner for block in blocks if isinstance(block.content, list) for inner in block.content]
    loaded = {block.tool_name for block in (*blocks, *inner)}
    if any((tool.type or "").startswith("tool_search") for tool in body.tools or []):  # hosted, so it is left out
        loaded = {tool.name or "" for tool in body.tools or []}
    return tuple(
        Tool(tool.name, tool.description or "", tool.input_schema, effect=annotated_effect(tool.annotations))
        for tool in body.tools or []
        if tool.name and tool.input_schema is not None and (not tool.defer_loading or tool.name in loaded)
    )


def _read_part(block: InnerBlock) -> Part:
    source = block.source if isinstance(block.source, Source) else Source(type="none")
    if block.type == "text":
        return TextPart(block.text)
    if block.type == "image":
        return ImagePart(source.url or f"data:{source.media_type};base64,{source.data}")
    if block.tool_name:
        return TextPart(f"The tool {block.tool_name} can now be called.")
    if source.type == "text":
        return TextPart(source.data)
    return TextPart(f"[An attached {block.type[:40]} is left out: this model cannot read it.]")


def _read_result(block: Block) -> ChatMessage:
    parts: list[Part] = []
    if isinstance(block.content, list):
        parts += map(_read_part, block.content)
    elif isinstance(block.content, str):
        parts.append(TextPart(block.content))
    if block.is_error and not (parts and _SAYS_IT_FAILED.search(parts[0].text[:40])):
        parts.insert(0, TextPart("Error:"))
    return with_content(ChatMessage("tool", tool_call_id=block.tool_use_id, is_error=bool(block.is_error)), parts)


def _read_answer(blocks: Sequence[Block]) -> ChatMessage:
    uses = [block for block in blocks if block.type == "tool_use"]
    calls = [ToolCall(use.id, use.name, json.dumps(use.input or {}, ensure_ascii=False)) for use in uses]
    reasoning = without_status_lines("".join(block.thinking for block in blocks))
    return ChatMessage("assistant", "".join(block.text for block in blocks), tuple(calls), reasoning=reasoning)


def _read_message(message: InputMessage) -> Iterator[ChatMessage]:
    blocks = _blocks(message.content)
    if message.role == "assistant":
        yield _read_answer(blocks)
        return
    results = [block for block in blocks if block.type == "tool_result"]
    yield from map(_read_result, results)
    parts = [_read_part(block) for block in blocks if block.type != "tool_result"]
    said = with_content(ChatMessage(message.role), parts)
    if said.text or not results:
        yield said

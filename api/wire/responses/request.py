"""A request for a response, to the neutral form."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tandem.actors.chat.request import (
    ChatMessage,
    ChatRequest,
    ImagePart,
    Json,
    Part,
    Sampling,
    TextPart,
    ToolCall,
    ToolChoice,
)
from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import check_request
from tandem.api.wire.openai_chat.spelling import ANY_OBJECT, thinking_implied_by
from tandem.api.wire.responses.body import Choice, Item, ItemPart, ResponsesBody
from tandem.api.wire.responses.tools import CUSTOM_ARGUMENT, TOOL_SEARCH, client_tools, flat_name, hosted_tools, listed
from tandem.api.wire.status_lines import without_status_lines
from tandem.api.wire.steady_prompt import with_content, with_one_system_prompt

_CALLS = ("function_call", "custom_tool_call", "tool_search_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_COMPACTED = "[Earlier messages are left out: another server has compacted them into a form that only it can read.]"
_NOT_STORED = "this server stores no responses. Send the whole history in `input`."


def read_request(body: ResponsesBody) -> ChatRequest:
    for key in ("previous_response_id", "conversation", "prompt", "background"):
        if getattr(body, key):
            raise BadRequestError(f"`{key}` cannot be used: {_NOT_STORED}", param=key)
    items = [Item(role="user", content=body.input)] if isinstance(body.input, str) else body.input
    tool_choice, allowed_tools = _tool_choice(body.tool_choice or "auto")
    names_one_tool = isinstance(body.tool_choice, Choice) and body.tool_choice.type != "allowed_tools"
    effort = body.reasoning.effort if body.reasoning else None
    request = ChatRequest(
        messages=with_one_system_prompt(_read_items([Item(role="system", content=body.instructions), *items])),
        tools=tuple(tool.function for tool in client_tools(body).values()),
        hosted_tools=hosted_tools(body),
        tool_choice=tool_choice,
        allowed_tools=allowed_tools,
        parallel_tool_calls=body.parallel_tool_calls is not False and not names_one_tool,
        response_schema=_schema(body),
        sampling=Sampling(body.temperature, body.top_p),
        max_tokens=body.max_output_tokens,
        thinking=thinking_implied_by(effort),
        reasoning_effort=effort,
        user=body.user,
        stream=bool(body.stream),
    )
    check_request(request, body.model or "")
    return request


def _tool_choice(wanted: ToolChoice | Choice) -> tuple[ToolChoice, tuple[str, ...]]:
    if not isinstance(wanted, Choice):
        return wanted, ()
    if wanted.type == "allowed_tools":
        return wanted.mode, tuple(flat_name(tool.namespace, tool.name) for tool in wanted.tools if tool.name)
    return "required", (flat_name(wanted.namespace, wanted.name or wanted.type),)


def _schema(body: ResponsesBody) -> Json | None:
    wanted = body.text and body.text.format
    if not wanted or wanted.type == "text":
        return None
    if wanted.type == "json_object":
        return dict(ANY_OBJECT)
    if wanted.schema_ is None:
        raise BadRequestError("`text.format` needs a `schema`.", param="text")
    return wanted.schema_


def _read_part(part: ItemPart) -> Part:
    if part.image_url:
        return ImagePart(part.image_url)
    if part.text is None and part.refusal is None:
        return TextPart(
            f"[An attached {part.type.removeprefix('input_')[:40]} is left out: this model cannot read it.]"
        )
    return TextPart(part.text or part.refusal or "")


def _parts(content: str | Sequence[ItemPart] | None) -> list[Part]:
    if isinstance(content, str):
        return [TextPart(content)]
    return list(map(_read_part, content or []))


def _read_call(item: Item) -> ToolCall:
    arguments = {CUSTOM_ARGUMENT: item.input or ""} if item.type == "custom_tool_call" else item.arguments or {}
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    name = TOOL_SEARCH if item.type == "tool_search_call" else item.name or ""
    return ToolCall(item.call_id or "", flat_name(item.namespace, name), arguments)


def _read_answer(items: Sequence[Item]) -> ChatMessage:
    said = (part for item in items if item.type == "message" for part in _parts(item.content))
    thought = (part for item in items if item.type == "reasoning" for part in _parts(item.content or item.summary))
    return ChatMessage(
        "assistant",
        "".join(part.text for part in said),
        tuple(_read_call(item) for item in items if item.type in _CALLS),
        reasoning=without_status_lines("".join(part.text for part in thought)),
    )


def _read_prompt(item: Item) -> ChatMessage:
    if item.type in _RESULTS:
        return with_content(ChatMessage("tool", tool_call_id=item.call_id or ""), _parts(item.output))
    if item.type == "tool_search_output":
        found = ", ".join(flat_name(namespace, tool.name) for namespace, tool in listed(item.tools) if tool.name)
        text = f"These tools can now be called: {found}" if found else "No tool was found."
        return ChatMessage("tool", text, tool_call_id=item.call_id or "")
    if item.type in ("compaction", "compaction_summary"):
        return ChatMessage("system", _COMPACTED)
    if item.type == "item_reference":
        raise BadRequestError(f"An `item_reference` cannot be used: {_NOT_STORED}", param="input")
    if item.type != "message" or item.role is None:
        message = f"An item of type {item.type[:60]!r} cannot be read; send messages with a `role`, calls and outputs."
        raise BadRequestError(message, param="input")
    return with_content(ChatMessage("user" if item.role == "user" else "system"), _parts(item.content))


def _is_the_models(item: Item) -> bool:
    """With the calls of hosted tools, which an answer's reader passes over."""
    return item.role == "assistant" or item.type == "reasoning" or item.type.endswith("_call")


def _read_items(items: Iterable[Item]) -> Iterator[ChatMessage]:
    for is_answer, run in groupby(items, _is_the_models):
        if is_answer:
            yield _read_answer(list(run))
        else:
            yield from map(_read_prompt, run)

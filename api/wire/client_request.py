"""A chat completion request, as clients really send it, to the neutral form."""

import json
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tandem.actors.chat import ChatMessage, ChatRequest, Json, Role, Sampling, Tool, ToolCall, ToolChoice
from tandem.actors.errors import BadRequestError, TooLargeError

STATUS_MARK = "⟦tandem⟧"  # opens a narrator's line, so that it can be taken out when a client sends it back
MAX_SCHEMA_CHARS = 2**18

_STATUS_LINE = re.compile(f"{STATUS_MARK}[^\n]*\n?")
_UNSEEN = {"image_url": "image", "input_image": "image", "image": "image", "input_audio": "audio clip"}

Int64 = Annotated[int, Field(ge=-(2**63), lt=2**64)]
ToolName = Annotated[str, StringConstraints(min_length=1, max_length=256)]


class _Lenient(BaseModel):
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False)


class Part(_Lenient):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class CalledFunction(_Lenient):
    name: str
    arguments: Any = None


class Call(_Lenient):
    id: str | None = None
    function: CalledFunction


class Message(_Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part | str] | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | None = None
    reasoning_content: str | None = None


class Function(_Lenient):
    name: ToolName
    description: str | None = None
    parameters: Json | None = None


class OfferedTool(_Lenient):
    type: Literal["function"] = "function"
    function: Function


class Named(_Lenient):
    name: ToolName


class NamedTool(_Lenient):
    function: Named


class AllowedTools(_Lenient):
    mode: Literal["auto", "required"] = "auto"
    tools: list[NamedTool] = Field(min_length=1)


class ChosenTools(_Lenient):
    function: Named | None = None
    allowed_tools: AllowedTools | None = None


class JsonSchema(_Lenient):
    schema_: Json | None = Field(None, alias="schema")


class ResponseFormat(_Lenient):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None


class StreamOptions(_Lenient):
    include_usage: bool | None = None


class TemplateOptions(_Lenient):
    enable_thinking: bool | None = None


class ChatBody(_Lenient):
    model: str | None = Field(None, max_length=512)
    messages: list[Message] = Field(min_length=1, max_length=20_000)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    tools: list[OfferedTool] | None = Field(None, max_length=512)
    tool_choice: ToolChoice | ChosenTools | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1, lt=2**31)
    min_p: float | None = Field(None, ge=0, le=1)
    repetition_penalty: float | None = Field(None, ge=0.01, le=100)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    logit_bias: dict[Int64, Annotated[float, Field(ge=-100, le=100)]] | None = Field(None, max_length=1024)
    seed: Int64 | None = None
    stop: (
        Annotated[str, Field(max_length=1000)]
        | Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=32)]
        | None
    ) = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    ignore_eos: bool | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)
    reasoning_effort: str | None = None
    chat_template_kwargs: TemplateOptions | None = None
    n: int | None = Field(None, ge=1)
    functions: list[Any] | None = None
    modalities: list[str] | None = None

    @property
    def wants_usage(self) -> bool:
        return bool(self.stream_options and self.stream_options.include_usage)


def read_request(body: ChatBody, wire: Json) -> ChatRequest:
    _refuse_what_cannot_be_honoured(body)
    tools = tuple(Tool(f.name, f.description or "", f.parameters or {}) for f in (t.function for t in body.tools or []))
    choice, allowed = _tool_choice(body, tools)
    schema = _schema(body.response_format)
    enforced = [schema, [tool.parameters for tool in tools] if choice == "required" or schema else None]
    if any(enforced) and len(json.dumps(enforced)) > MAX_SCHEMA_CHARS:
        raise TooLargeError(f"A schema that is enforced may have {MAX_SCHEMA_CHARS} characters; shorten it.")
    thinking = body.chat_template_kwargs.enable_thinking if body.chat_template_kwargs else None
    if thinking is None and body.reasoning_effort:
        thinking = body.reasoning_effort not in ("none", "minimal")
    one_named = isinstance(body.tool_choice, ChosenTools) and body.tool_choice.function is not None
    return ChatRequest(
        messages=tuple(map(_message, body.messages, wire["messages"])),
        tools=tools,
        tool_choice=choice,
        allowed_tools=allowed,
        parallel_tool_calls=body.parallel_tool_calls is not False and not one_named,
        response_schema=schema,
        sampling=Sampling(
            *(body.temperature, body.top_p, body.top_k, body.min_p, body.repetition_penalty),
            presence_penalty=body.presence_penalty or 0.0,
            frequency_penalty=body.frequency_penalty or 0.0,
            logit_bias=tuple((body.logit_bias or {}).items()),
            seed=body.seed,
        ),
        max_tokens=body.max_completion_tokens or body.max_tokens,
        stop=tuple(filter(None, [body.stop] if isinstance(body.stop, str) else body.stop or [])),
        ignore_eos=bool(body.ignore_eos),
        top_logprobs=(body.top_logprobs or 0) if body.logprobs else None,
        thinking=thinking,
        wire={name: value for name, value in wire.items() if name != "messages"},
    )


def _refuse_what_cannot_be_honoured(body: ChatBody) -> None:
    if body.n not in (None, 1):
        raise BadRequestError("`n` must be 1; send one request for each answer.", param="n")
    if body.functions:
        raise BadRequestError("`functions` is not supported; send them as `tools`.", param="functions")
    if set(body.modalities or []) - {"text"}:
        raise BadRequestError("Only text can be generated; leave `modalities` out.", param="modalities")
    if body.top_logprobs and not body.logprobs:
        raise BadRequestError("`top_logprobs` needs `logprobs: true`.", param="top_logprobs")


def _tool_choice(body: ChatBody, tools: tuple[Tool, ...]) -> tuple[ToolChoice, tuple[str, ...]]:
    wanted = body.tool_choice or "auto"
    names: tuple[str, ...] = ()
    if isinstance(wanted, ChosenTools):
        if wanted.function:
            names, wanted = (wanted.function.name,), "required"
        elif allowed := wanted.allowed_tools:
            wanted, names = allowed.mode, tuple(tool.function.name for tool in allowed.tools)
        else:
            raise BadRequestError("`tool_choice` must have a `function` or `allowed_tools`.", param="tool_choice")
    if unknown := set(names) - {tool.name for tool in tools}:
        raise BadRequestError(f"`tool_choice` names {min(unknown)!r}, which is not among `tools`.", param="tool_choice")
    if wanted == "required" and not tools and not (body.model or "").startswith("worker/"):
        raise BadRequestError("`tool_choice: required` needs `tools`.", param="tool_choice")
    return wanted, names


def _schema(wanted: ResponseFormat | None) -> Json | None:
    if wanted is None or wanted.type == "text":
        return None
    if wanted.type == "json_object":
        return {"type": "object"}
    if wanted.json_schema is None or wanted.json_schema.schema_ is None:
        raise BadRequestError("`response_format` needs `json_schema.schema`.", param="response_format")
    return wanted.json_schema.schema_


def _part_text(part: Part | str) -> str:
    if isinstance(part, str):
        return part
    if part.type in ("text", "input_text", "output_text", "refusal"):
        return part.text or part.refusal or ""
    return f"[An attached {_UNSEEN.get(part.type, 'file')} is left out: this model cannot see it.]"


def _without_status(text: str) -> str:
    return _STATUS_LINE.sub("", text) if STATUS_MARK in text else text


def _message(message: Message, wire: Json) -> ChatMessage:
    content = message.content or ""
    text = content if isinstance(content, str) else "\n".join(map(_part_text, content))
    role: Role = "system" if message.role == "developer" else "tool" if message.role == "function" else message.role
    if role != "assistant":
        return ChatMessage(role, text, tool_call_id=message.tool_call_id or "", wire=wire)
    calls = tuple(
        ToolCall(c.id or "", c.function.name, _arguments(c.function.arguments)) for c in message.tool_calls or []
    )
    wire = {key: _without_status(value) if isinstance(value, str) else value for key, value in wire.items()}
    return ChatMessage(
        role, _without_status(text), calls, reasoning=_without_status(message.reasoning_content or ""), wire=wire
    )


def _arguments(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value or {}, ensure_ascii=False)

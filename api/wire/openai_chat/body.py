"""A chat completion's body, as clients really send it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tandem.actors.chat.request import Json, ToolChoice
from tandem.api.wire import checks
from tandem.api.wire.checks import MAX_MESSAGES, MAX_PARTS, MAX_STOPS, MAX_TOOLS, Lenient, ModelName, Stop

ToolName = checks.ToolName
Int64 = Annotated[int, Field(ge=-(2**63), lt=2**64)]
_Bias = Annotated[float, Field(ge=-100, le=100)]


def _as_mapping(biases: Any) -> Any:
    """llama.cpp also takes pairs, in which `false` bans the token."""
    if isinstance(biases, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in biases):
        return {str(token): -100 if bias is False else bias for token, bias in biases}
    return biases


def _unless_unlimited(limit: Any) -> Any:
    return None if limit == -1 else limit


_Biases = Annotated[Annotated[dict[Int64, _Bias], Field(max_length=1024)] | None, BeforeValidator(_as_mapping)]
_Limit = Annotated[Annotated[int, Field(ge=1)] | None, BeforeValidator(_unless_unlimited)]


class Part(Lenient):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class CalledFunction(Lenient):
    name: str
    arguments: Any = None


class Call(Lenient):
    id: str | None = None
    function: CalledFunction


class Message(Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | Annotated[list[Part | str], Field(max_length=MAX_PARTS, fail_fast=True)] | None = None
    tool_calls: list[Call] | None = Field(None, max_length=MAX_PARTS, fail_fast=True)
    tool_call_id: str | None = None
    reasoning_content: str | None = None


class Function(Lenient):
    name: ToolName
    description: str | None = None
    parameters: Json | None = None


class OfferedTool(Lenient):
    type: Literal["function"] = "function"
    function: Function


class Named(Lenient):
    name: ToolName


class NamedTool(Lenient):
    function: Named


class AllowedTools(Lenient):
    mode: Literal["auto", "required"] = "auto"
    tools: list[NamedTool] = Field(min_length=1)


class ChosenTools(Lenient):
    function: Named | None = None
    allowed_tools: AllowedTools | None = None


class JsonSchema(Lenient):
    schema_: Json | None = Field(None, alias="schema")


class ResponseFormat(Lenient):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None
    schema_: Json | None = Field(None, alias="schema")  # where llama.cpp also takes it


class StreamOptions(Lenient):
    include_usage: bool | None = None


class TemplateOptions(Lenient):
    enable_thinking: bool | None = None


class GenerationBody(Lenient):
    """What a chat and a plain completion share."""

    model: ModelName | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1, lt=2**31)
    min_p: float | None = Field(None, ge=0, le=1)
    repetition_penalty: float | None = Field(None, ge=0.01, le=100)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    logit_bias: _Biases = None
    seed: Int64 | None = None
    stop: Stop | Annotated[list[Stop], Field(max_length=MAX_STOPS)] | None = None
    max_tokens: _Limit = None
    ignore_eos: bool | None = None
    n: int | None = Field(None, ge=1)

    @property
    def wants_usage(self) -> bool:
        return bool(self.stream_options and self.stream_options.include_usage)


class ChatBody(GenerationBody):
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)
    tools: list[OfferedTool] | None = Field(None, max_length=MAX_TOOLS, fail_fast=True)
    tool_choice: ToolChoice | ChosenTools | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    max_completion_tokens: _Limit = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)
    reasoning_effort: str | None = None
    chat_template_kwargs: TemplateOptions | None = None
    functions: list[Any] | None = None
    modalities: list[str] | None = None

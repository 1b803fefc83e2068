"""A chat completion's body, as clients really send it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tandem.actors.chat import Json, ToolChoice

Int64 = Annotated[int, Field(ge=-(2**63), lt=2**64)]
ToolName = Annotated[str, StringConstraints(min_length=1, max_length=256)]
_Stop = Annotated[str, Field(max_length=1000)]
_Bias = Annotated[float, Field(ge=-100, le=100)]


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
    logit_bias: dict[Int64, _Bias] | None = Field(None, max_length=1024)
    seed: Int64 | None = None
    stop: _Stop | Annotated[list[_Stop], Field(max_length=32)] | None = None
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

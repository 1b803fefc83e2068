"""The body of a request for a message."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tandem.actors.chat.request import Json
from tandem.api.wire.checks import MAX_MESSAGES, MAX_PARTS, MAX_STOPS, MAX_TOOLS, Lenient, ModelName, Stop, ToolName


class Source(Lenient):
    type: str
    media_type: str = ""
    data: str = ""
    url: str = ""


class InnerBlock(Lenient):
    type: str
    text: str = ""
    source: Source | str | None = None
    tool_name: str = ""


InnerBlocks = Annotated[list[InnerBlock], Field(max_length=MAX_PARTS, fail_fast=True)]


class Block(InnerBlock):
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: str | InnerBlocks | Json | None = None  # an object, in a hosted tool's result
    is_error: bool | None = None


Blocks = Annotated[list[Block], Field(max_length=MAX_PARTS, fail_fast=True)]


class InputMessage(Lenient):
    role: Literal["user", "assistant", "system"]
    content: str | Blocks


class InputTool(Lenient):
    name: ToolName | None = None
    type: ToolName | None = None
    description: str | None = None
    input_schema: Json | None = None  # a tool that Anthropic defines has none
    defer_loading: bool | None = None
    annotations: Json | None = None  # MCP's


class InputToolChoice(Lenient):
    type: Literal["auto", "any", "tool", "none"]
    name: str = ""
    disable_parallel_tool_use: bool | None = None


class Thinking(Lenient):
    type: Literal["enabled", "adaptive", "between_tools", "disabled"]
    budget_tokens: int | None = Field(None, ge=0)


class OutputFormat(Lenient):
    schema_: Json = Field(alias="schema")


class OutputConfig(Lenient):
    format: OutputFormat | None = None


class Metadata(Lenient):
    user_id: str | None = None


class MessagesBody(Lenient):
    model: ModelName | None = None
    messages: list[InputMessage] = Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)
    system: str | Blocks | None = None
    max_tokens: int | None = Field(None, ge=0)  # 0 only fills the cache
    stream: bool | None = None
    tools: list[InputTool] | None = Field(None, max_length=MAX_TOOLS, fail_fast=True)
    tool_choice: InputToolChoice | None = None
    thinking: Thinking | None = None
    output_config: OutputConfig | None = None
    output_format: OutputFormat | None = None  # its earlier place
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=0, lt=2**31)
    stop_sequences: list[Stop] | None = Field(None, max_length=MAX_STOPS)
    metadata: Metadata | None = None

"""The body of a request for a response."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tandem.actors.chat.request import Json, ToolChoice
from tandem.api.wire.checks import MAX_MESSAGES, MAX_PARTS, MAX_TOOLS, Lenient, ModelName, ToolName


class ItemPart(Lenient):
    type: str = "input_text"
    text: str | None = None
    refusal: str | None = None
    image_url: str | None = None


ItemParts = Annotated[list[ItemPart], Field(max_length=MAX_PARTS, fail_fast=True)]


class Grammar(Lenient):
    syntax: str = ""
    definition: str = ""


class InnerTool(Lenient):
    type: ToolName = "function"
    name: ToolName | None = None
    description: str | None = None
    parameters: Json | None = None
    format: Grammar | None = None
    annotations: Json | None = None  # MCP's
    execution: str | None = None  # of a search for tools: `client` or `server`


class ListedTool(InnerTool):
    tools: list[InnerTool] = Field([], max_length=MAX_TOOLS, fail_fast=True)  # a namespace's


class Item(Lenient):
    type: str = "message"
    role: Literal["system", "developer", "user", "assistant"] | None = None
    content: str | ItemParts | None = None
    summary: ItemParts | None = None
    call_id: str | None = None
    namespace: str | None = None
    name: str | None = None
    arguments: str | Json | None = None
    input: str | None = None
    output: str | ItemParts | None = None
    tools: list[ListedTool] = Field([], max_length=MAX_TOOLS, fail_fast=True)  # that a search has found


class ChosenTool(Lenient):
    type: str
    namespace: str | None = None
    name: str = ""


class Choice(ChosenTool):
    mode: Literal["auto", "required"] = "auto"
    tools: list[ChosenTool] = Field([], max_length=MAX_TOOLS, fail_fast=True)


class TextFormat(Lenient):
    type: Literal["text", "json_object", "json_schema"]
    schema_: Json | None = Field(None, alias="schema")


class TextOptions(Lenient):
    format: TextFormat | None = None


class Reasoning(Lenient):
    effort: str | None = None


class ResponsesBody(Lenient):
    model: ModelName | None = None
    input: str | Annotated[list[Item], Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)]
    instructions: str | None = None
    stream: bool | None = None
    tools: list[ListedTool] | None = Field(None, max_length=MAX_TOOLS, fail_fast=True)
    tool_choice: ToolChoice | Choice | None = None
    parallel_tool_calls: bool | None = None
    text: TextOptions | None = None
    reasoning: Reasoning | None = None
    max_output_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    user: str | None = None
    metadata: Json | None = None
    previous_response_id: str | None = None
    conversation: Any = None
    prompt: Any = None
    background: bool | None = None

"""What a request must satisfy, whatever its wire format."""

import json
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BadRequestError, TooLargeError

MAX_SCHEMA_CHARS = 2**18
MAX_TEXT_CHARS = 4_000_000  # about a million tokens
MAX_MESSAGES = 20_000
MAX_PARTS = 1_000
MAX_TOOLS = 512
MAX_STOPS = 32

ToolName = Annotated[str, StringConstraints(min_length=1, max_length=256)]
ModelName = Annotated[str, StringConstraints(max_length=512)]
Stop = Annotated[str, Field(max_length=1000)]


class Lenient(BaseModel):
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False)


def check_request(request: ChatRequest, model: str) -> None:
    _check_text_size(request)
    _check_tool_choice(request, model)
    _check_schema_size(request)


def _check_text_size(request: ChatRequest) -> None:
    chars = sum(len(message.text) + len(message.reasoning) for message in request.messages)
    chars += sum(len(call.arguments) for message in request.messages for call in message.tool_calls)
    if chars > MAX_TEXT_CHARS:
        message = (
            f"The messages have {chars} characters, past any maximum context length ({MAX_TEXT_CHARS}); send less."
        )
        raise TooLargeError(message, param="messages", code="context_length_exceeded")


def _check_tool_choice(request: ChatRequest, model: str) -> None:
    if unknown := set(request.allowed_tools) - {tool.name for tool in request.tools}:
        message = f"`tool_choice` names {min(unknown)!r}, which is not among `tools`."
        raise BadRequestError(message, param="tool_choice")
    brings_own_tools = model.startswith("worker/")
    if request.tool_choice == "required" and not request.tools and not brings_own_tools:
        raise BadRequestError("`tool_choice: required` needs `tools`.", param="tool_choice")


def _check_schema_size(request: ChatRequest) -> None:
    if request.tool_choice != "required" and not request.response_schema:
        return
    enforced = [request.response_schema, [tool.parameters for tool in request.tools]]
    if len(json.dumps(enforced)) > MAX_SCHEMA_CHARS:
        message = f"A schema that is enforced may have {MAX_SCHEMA_CHARS} characters; shorten it."
        raise TooLargeError(message)

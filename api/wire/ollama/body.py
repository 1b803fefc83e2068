"""The bodies of Ollama's `chat` and `generate`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tandem.actors.chat.request import Json
from tandem.actors.settings import Duration
from tandem.api.wire.checks import MAX_MESSAGES, MAX_PARTS, MAX_STOPS, MAX_TOOLS, Lenient, ModelName, Stop
from tandem.api.wire.openai_chat.body import Call, Int64, OfferedTool


def _in_lower_case(role: Any) -> Any:
    return role.lower() if isinstance(role, str) else role


class Options(Lenient):
    """Those that say how to load a model, such as `num_ctx`, are the owner's to set, and are passed over."""

    temperature: float | None = Field(None, ge=0, le=100)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1, lt=2**31)
    min_p: float | None = Field(None, ge=0, le=1)
    repeat_penalty: float | None = Field(None, ge=0, le=100)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    seed: Int64 | None = None
    stop: list[Stop] | None = Field(None, max_length=MAX_STOPS)
    num_predict: int | None = None  # 0 and less: no limit


class Message(Lenient):
    role: Annotated[Literal["system", "user", "assistant", "tool", "thinking"], BeforeValidator(_in_lower_case)]
    content: str | None = None
    thinking: str | None = None
    images: list[str] | None = Field(None, max_length=MAX_PARTS, fail_fast=True)
    tool_calls: list[Call] | None = Field(None, max_length=MAX_PARTS, fail_fast=True)
    tool_name: str | None = None
    tool_call_id: str | None = None


class OllamaBody(Lenient):
    """What both share."""

    model: ModelName | None = None
    stream: bool | None = None
    format: Literal["", "json"] | Json | None = None
    options: Options | None = None
    think: bool | Literal["low", "medium", "high", "max"] | None = None
    keep_alive: Duration | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)


class OllamaChatBody(OllamaBody):
    messages: list[Message] | None = Field(None, max_length=MAX_MESSAGES, fail_fast=True)
    tools: list[OfferedTool] | None = Field(None, max_length=MAX_TOOLS, fail_fast=True)


class GenerateBody(OllamaBody):
    prompt: str | None = None
    system: str | None = None
    images: list[str] | None = Field(None, max_length=MAX_PARTS, fail_fast=True)
    raw: bool | None = None
    suffix: str | None = None
    template: str | None = None
    context: list[int] | None = Field(None, fail_fast=True)

"""Turns a chat into the prompt that a model was trained on, making up for what its chat template cannot do."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from jinja2 import TemplateError

from tandem.actors.chat import ChatMessage, ChatRequest, Json, Tool, ToolCall
from tandem.actors.errors import BadRequestError, ContextLengthError, StartupError
from tandem.actors.llm.answer import THINK
from tandem.actors.llm.tool_calls import CLOSE, OPEN
from tandem.actors.llm.vocabulary import Vocabulary

_MAX_CHARS_PER_TOKEN = 32  # a text longer than this allows is refused without being tokenised
_TOOL_PROMPT = f"""You have access to the following tools:
<tools>{{tools}}</tools>

To use tools, reply with the calls in exactly this format, and with no other text:
{OPEN}[{{{{"name": "tool_name", "arguments": {{{{"argument_name": "value"}}}}}}}}]{CLOSE}
Never make up an argument. When a tool has given you what you need, or no tool fits, answer in words."""
# In words, not in tags: a model that was not trained on a tag for results copies it into its own answers.
_TOOL_RESULT = """Your call has run. Its output:
{output}

Do not repeat it. Take the next step, or if there is none, tell me the result in plain words."""


@dataclass(frozen=True, slots=True)
class Prompt:
    tokens: list[int]
    history_length: int  # without the opening of the answer
    opens_reasoning: bool


def _function(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _sorted_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value)}
    return [_sorted_keys(item) for item in value] if isinstance(value, list) else value


def _call(call: ToolCall, tools: Sequence[Tool]) -> Json:
    """Clients reorder arguments. The schema's order is stable, and is mostly the one that the model wrote."""
    arguments = _sorted_keys(call.parsed_arguments())
    known = next((tool.properties for tool in tools if tool.name == call.name), {})
    return {"name": call.name, "arguments": {key: arguments[key] for key in known if key in arguments} | arguments}


def _as_plain_turn(message: ChatMessage, tools: Sequence[Tool]) -> Json:
    """For a template that knows no tools."""
    if message.role == "tool":
        return {"role": "user", "content": _TOOL_RESULT.format(output=message.text) + message.note}
    text = message.text + message.note
    if tools and message.role == "user" and len(message.text) < len(message.note):
        text = f"{message.note}\n\nMy request: {message.text}"  # a small model acts on whatever it read last
    if message.tool_calls:
        calls = json.dumps([_call(call, tools) for call in message.tool_calls], ensure_ascii=False)
        text = f"{text}\n{OPEN}{calls}{CLOSE}" if text else f"{OPEN}{calls}{CLOSE}"
    return {"role": message.role, "content": text}


def _as_native_turn(message: ChatMessage, tools: Sequence[Tool]) -> Json:
    turn: Json = {"role": message.role, "content": message.text + message.note}
    if message.tool_calls:
        turn["tool_calls"] = [
            {"id": call.id, "type": "function", "function": _call(call, tools)} for call in message.tool_calls
        ]
    if message.role == "tool":
        turn["tool_call_id"] = message.tool_call_id
    if message.reasoning:
        turn["reasoning_content"] = message.reasoning
    return turn


def _merged(turns: list[Json], roles: set[str]) -> list[Json]:
    """Joins neighbours of the same role."""
    merged: list[Json] = []
    for turn in turns:
        if merged and turn["role"] in roles and turn["role"] == merged[-1]["role"] and "tool_calls" not in merged[-1]:
            turn = turn | {"content": merged.pop()["content"] + "\n\n" + turn["content"]}
        merged.append(turn)
    return merged


class ChatTemplate:
    """What a template can do is found by trying it, not by its name."""

    def __init__(self, tokenizer: Any, vocabulary: Vocabulary, context_tokens: int) -> None:
        if not tokenizer.chat_template:
            raise StartupError("This model has no chat template; choose an instruction-tuned one.")
        self._tokenizer, self._vocabulary, self._context_tokens = tokenizer, vocabulary, context_tokens
        self._takes_system = self._keeps("system", "user")
        self._takes_more_systems = self._keeps("system", "system", "user", "assistant", "system", "user")
        self._takes_repeated_roles = self._keeps("user", "user", "assistant", "assistant", "user")
        self.has_tools = self._writes_tool_calls()
        self._can_think = THINK in str(tokenizer.chat_template)
        self._opening_lengths = {thinking: self._opening_length(thinking) for thinking in (None, True, False)}

    def render(self, request: ChatRequest) -> Prompt:
        constrained = request.response_schema is not None or request.tool_choice == "required"
        thinking = bool(request.thinking) if constrained else request.thinking
        tools = [] if request.tool_choice == "none" else [_function(tool) for tool in request.tools]
        turns = self._turns(request, tools)
        try:
            text = self._apply(self._escaped(turns), self._escaped(tools) if self.has_tools else [], thinking)
        except (TemplateError, TypeError, ValueError) as error:
            raise BadRequestError(f"The model's chat template refuses this chat: {error}", param="messages") from None
        opens_reasoning = text.rstrip().endswith(THINK)
        if len(text) > self._context_tokens * _MAX_CHARS_PER_TOKEN:
            raise ContextLengthError.of(len(text) // 4, self._context_tokens)
        tokens = self._vocabulary.encode(text)
        history_length = len(tokens) - self._opening_lengths[thinking]
        if constrained and thinking and self._can_think and not opens_reasoning:
            tokens += self._vocabulary.encode(THINK + "\n")  # the grammar must know whether reasoning comes first
            opens_reasoning = True
        if len(tokens) + request.least_room_tokens > self._context_tokens:
            raise ContextLengthError.of(len(tokens), self._context_tokens)
        return Prompt(tokens, history_length, opens_reasoning)

    def _turns(self, request: ChatRequest, tools: list[Json]) -> list[Json]:
        messages = list(request.messages)
        if tools and not self.has_tools:
            guide = _TOOL_PROMPT.format(tools=json.dumps(tools, ensure_ascii=False))
            if messages[0].role == "system":
                messages[0] = replace(messages[0], text=f"{messages[0].text}\n\n{guide}")
            else:
                messages.insert(0, ChatMessage("system", guide))
        turns = [(_as_native_turn if self.has_tools else _as_plain_turn)(m, request.tools) for m in messages]
        if not self._takes_more_systems:
            turns = _merged(turns, {"system"})
            kept = 1 if self._takes_system else 0
            turns[kept:] = [turn | {"role": "user"} if turn["role"] == "system" else turn for turn in turns[kept:]]
        return turns if self._takes_repeated_roles else _merged(turns, {"user", "assistant"})

    def _escaped(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._vocabulary.escape(key): self._escaped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._escaped(item) for item in value]
        return self._vocabulary.escape(value) if isinstance(value, str) else value

    def _apply(self, turns: list[Json], tools: list[Json], thinking: bool | None, *, answer: bool = True) -> str:
        switch = {} if thinking is None else {"enable_thinking": thinking}
        text: str = self._tokenizer.apply_chat_template(
            turns, tools=tools or None, add_generation_prompt=answer, tokenize=False, **switch
        )
        return text

    def _tried(self, turns: list[Json], tools: list[Json]) -> str:
        try:
            return self._apply(turns, tools, None)
        except (TemplateError, TypeError, ValueError):
            return ""

    def _keeps(self, *roles: str) -> bool:
        turns = [{"role": role, "content": f"probe-{place}"} for place, role in enumerate(roles)]
        text = self._tried(turns, [])
        return all(turn["content"] in text for turn in turns)

    def _writes_tool_calls(self) -> bool:
        """A template whose calls we could not read back counts as having no tools."""
        chat = (
            ChatMessage("user", "probe"),
            ChatMessage("assistant", tool_calls=(ToolCall("123456789", "probe-call", "{}"),)),
            ChatMessage("tool", "probe-result", tool_call_id="123456789"),
        )
        tool = Tool("probe-tool", "probe", {"type": "object", "properties": {}})
        text = self._tried([_as_native_turn(message, []) for message in chat], [_function(tool)])
        return all(part in text for part in ("probe-tool", "probe-call", "probe-result", OPEN))

    def _opening_length(self, thinking: bool | None) -> int:
        turns = [{"role": "user", "content": "probe"}]
        opened, closed = (self._vocabulary.encode(self._apply(turns, [], thinking, answer=a)) for a in (True, False))
        return max(1, len(opened) - len(closed))

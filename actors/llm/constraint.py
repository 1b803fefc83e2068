"""Constrained decoding: which tokens keep an answer a valid tool call, or valid against its JSON schema."""

import json

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from tandem.actors.chat import ChatRequest, Json, Tool
from tandem.actors.errors import BadRequestError, FailedError
from tandem.actors.llm.tool_calls import CLOSE, OPEN
from tandem.actors.llm.vocabulary import Vocabulary

MAX_FORCED_CALLS = 8
# Left free to write whitespace, a small model writes it until the limit.
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "coerce_one_of": True}


def _json_rule(schema: Json) -> str:
    """A schema that lists its properties gets no others, unless it asks for them."""
    if schema.get("properties") and "additionalProperties" not in schema:
        listed, required = schema["properties"], schema.get("required")
        if isinstance(listed, dict) and all(name in list(listed) for name in required or []):
            schema = schema | {"additionalProperties": False}
    return "%json " + json.dumps(schema | {"x-guidance": _COMPACT})


def _tag(text: str, vocabulary: Vocabulary) -> str:
    tokens = vocabulary.encode(text)
    special = len(tokens) == 1 and vocabulary.guidance.is_special_token(tokens[0])
    return f"<[{tokens[0]}]>" if special else json.dumps(text)


def _arguments_schema(tool: Tool) -> Json:
    closed = {} if tool.properties or tool.required else {"additionalProperties": False}
    return {"type": "object"} | closed | tool.parameters


def _call_rules(request: ChatRequest, vocabulary: Vocabulary, *, as_list: bool) -> list[str]:
    tools = request.callable_tools
    more = f"{{0,{MAX_FORCED_CALLS - 1}}}"
    opening, closing = _tag(OPEN, vocabulary), _tag(CLOSE, vocabulary)
    if as_list:
        rest = f'(", " call){more}' if request.parallel_tool_calls else ""
        rules = [f'calls: {opening} "[" call {rest} "]" {closing}']
    else:
        rest = f'("\\n" block){more}' if request.parallel_tool_calls else ""
        rules = [f"calls: block {rest}", f'block: {opening} "\\n" call "\\n" {closing}']
    heads = [json.dumps(f'{{"name": {json.dumps(tool.name)}, "arguments": ') for tool in tools]
    rules.append("call: " + " | ".join(f'{head} arguments_{n} "}}"' for n, head in enumerate(heads)))
    return rules + [f"arguments_{n}: {_json_rule(_arguments_schema(tool))}" for n, tool in enumerate(tools)]


class Constraint:
    def __init__(self, matcher: LLMatcher, size: int) -> None:
        self._matcher, self._size = matcher, size

    @classmethod
    def of(cls, request: ChatRequest, vocabulary: Vocabulary, *, calls_as_list: bool) -> "Constraint | None":
        forced = request.tool_choice == "required"
        if not forced and request.response_schema is None:
            return None
        param = "tools" if forced else "response_format"
        try:
            rules = _call_rules(request, vocabulary, as_list=calls_as_list) if request.callable_tools else []
            starts = ["calls"] if rules else []
            if not forced and request.response_schema is not None:
                starts.append("answer")
                rules.append(f"answer: {_json_rule(request.response_schema)}")
        except TypeError:
            raise BadRequestError(f"In `{param}`, `required` must be a list of names.", param=param) from None
        matcher = LLMatcher(vocabulary.guidance, "\n".join([f"start: {' | '.join(starts)}", *rules]), log_level=0)
        if matcher.is_error():
            reason = matcher.get_error().splitlines()[0][:300]
            raise BadRequestError(f"The schema in `{param}` cannot be enforced: {reason}", param=param)
        return cls(matcher, vocabulary.size)

    @property
    def complete(self) -> bool:
        return self._matcher.is_stopped()

    def allowed(self) -> NDArray[np.bool_]:
        bits = np.frombuffer(self._matcher.compute_bitmask(), np.uint8)
        self._check()
        return np.unpackbits(bits, bitorder="little")[: self._size].view(np.bool_)

    def record(self, token: int) -> None:
        self._matcher.consume_token(token)
        self._check()

    def _check(self) -> None:
        if self._matcher.is_error():
            reason = self._matcher.get_error().splitlines()[0][:300]
            raise FailedError(f"The schema could not be enforced to the end ({reason}). Simplify it.")

"""Events to a response, whole or as a stream."""

import secrets
import time
from collections.abc import Iterable
from itertools import count

from tandem.actors.chat.events import Usage
from tandem.actors.chat.request import Json, ToolCall
from tandem.actors.errors import ContextLengthError, TandemError
from tandem.api.wire.responses.body import ResponsesBody
from tandem.api.wire.responses.tools import CUSTOM_ARGUMENT, TOOL_SEARCH, client_tools
from tandem.api.wire.segments import Segment, SegmentedReply, named_events

_ID_PREFIXES = {"reasoning": "rs", "text": "msg", "call": "fc"}
_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}
_ECHOED = {"instructions", "max_output_tokens", "temperature", "top_p", "metadata", "tools", "tool_choice"}


def _usage(usage: Usage) -> Json:
    return {
        "input_tokens": usage.prompt_tokens,
        "input_tokens_details": {"cached_tokens": usage.cached_tokens, "cache_write_tokens": 0},
        "output_tokens": usage.completion_tokens,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
    }


def _item_id(segment: Segment) -> str:
    return f"{_ID_PREFIXES[segment.kind]}_{segment.id}"


def _part(segment: Segment) -> Json:
    if segment.kind == "reasoning":
        return {"type": "summary_text", "text": segment.text}
    return {"type": "output_text", "text": segment.text, "annotations": []}


def _about(segment: Segment, kind: str, **fields: object) -> Json:
    event = {"type": f"response.{kind}", "item_id": _item_id(segment), "output_index": segment.index, **fields}
    if segment.kind == "call":
        return event
    return event | {"summary_index" if segment.kind == "reasoning" else "content_index": 0}


class ResponseReply(SegmentedReply):
    def __init__(self, body: ResponsesBody, model: str) -> None:
        super().__init__()
        self._tools = client_tools(body)
        self._numbers = count()
        self._head = {
            "id": f"resp_{secrets.token_hex(12)}",
            "object": "response",
            "created_at": int(time.time()),
            "model": model,
            "parallel_tool_calls": body.parallel_tool_calls is not False,
            "store": False,
            "tools": [],
            "tool_choice": "auto",
            "error": None,
            "incomplete_details": None,
        }
        self._echoed = body.model_dump(include=_ECHOED, exclude_unset=True, exclude_none=True)

    def encoded(self, events: Iterable[Json]) -> bytes:
        return named_events(event | {"sequence_number": next(self._numbers)} for event in events)

    def answer(self) -> Json:
        output = [self._item(segment, is_whole=True) for segment in self.segments]
        usage = _usage(self.finished.usage or Usage(0, 0))
        response = self._head | self._echoed | {"status": "completed", "output": output, "usage": usage}
        if reason := _INCOMPLETE.get(self.finished.reason):
            response |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
        return response

    def beginning(self) -> list[Json]:
        return [self._progress("response.created"), self._progress("response.in_progress")]

    def opened(self, segment: Segment) -> list[Json]:
        item = self._item(segment, is_whole=False)
        events = [{"type": "response.output_item.added", "output_index": segment.index, "item": item}]
        if segment.kind == "reasoning":
            events.append(_about(segment, "reasoning_summary_part.added", part=_part(segment)))
        elif segment.kind == "text":
            events.append(_about(segment, "content_part.added", part=_part(segment)))
        return events

    def added(self, segment: Segment, text: str) -> list[Json]:
        if segment.kind == "reasoning":
            return [_about(segment, "reasoning_summary_text.delta", delta=text)]
        if segment.call is None:
            return [_about(segment, "output_text.delta", delta=text, logprobs=[])]
        if self._is_a_search(segment.call):
            return []
        if (custom := self._custom_input(segment.call)) is not None:
            return [_about(segment, "custom_tool_call_input.delta", delta=custom)]
        return [_about(segment, "function_call_arguments.delta", delta=text)]

    def closed(self, segment: Segment) -> list[Json]:
        item = self._item(segment, is_whole=True)
        if item["type"] == "reasoning":
            events = [_about(segment, "reasoning_summary_text.done", text=segment.text)]
            events.append(_about(segment, "reasoning_summary_part.done", part=_part(segment)))
        elif item["type"] == "message":
            events = [_about(segment, "output_text.done", text=segment.text, logprobs=[])]
            events.append(_about(segment, "content_part.done", part=_part(segment)))
        elif item["type"] == "tool_search_call":
            events = []
        elif item["type"] == "custom_tool_call":
            events = [_about(segment, "custom_tool_call_input.done", input=item["input"])]
        else:
            events = [_about(segment, "function_call_arguments.done", name=item["name"], arguments=segment.text)]
        return [*events, {"type": "response.output_item.done", "output_index": segment.index, "item": item}]

    def keep_alive(self) -> bytes:
        """An event, since a comment does not reset Codex's idle timer."""
        return self.send([self._progress("response.in_progress")])

    def streams(self, refusal: Exception) -> bool:
        """Codex compacts only on a failed response with this error's code."""
        return isinstance(refusal, ContextLengthError)

    def end(self, error: TandemError | None = None) -> bytes:
        response = self.answer()
        if error:
            response |= {"status": "failed", "error": {"code": error.code or "server_error", "message": error.message}}
        return self.send([{"type": f"response.{response['status']}", "response": response}])

    def _progress(self, kind: str) -> Json:
        return {"type": kind, "response": self._head | {"status": "in_progress", "output": []}}

    def _is_a_search(self, call: ToolCall) -> bool:
        return call.name in self._tools and self._tools[call.name].type == TOOL_SEARCH

    def _custom_input(self, call: ToolCall) -> str | None:
        tool = self._tools.get(call.name)
        if tool is None or tool.type != "custom":
            return None
        text = call.parsed_arguments().get(CUSTOM_ARGUMENT)
        return text if isinstance(text, str) else call.arguments

    def _item(self, segment: Segment, *, is_whole: bool) -> Json:
        item: Json = {"id": _item_id(segment), "status": "completed" if is_whole else "in_progress"}
        parts = [_part(segment)] if is_whole else []
        if segment.kind == "reasoning":
            return item | {"type": "reasoning", "summary": parts}
        if segment.call is None:
            return item | {"type": "message", "role": "assistant", "content": parts}
        if self._is_a_search(segment.call):
            search = {"call_id": segment.call.id, "execution": "client", "arguments": segment.call.parsed_arguments()}
            return item | {"type": "tool_search_call"} | search
        item |= {"call_id": segment.call.id, "name": segment.call.name}
        if (tool := self._tools.get(segment.call.name)) and tool.namespace:
            item |= {"namespace": tool.namespace, "name": tool.name}
        if (custom := self._custom_input(segment.call)) is not None:
            return item | {"type": "custom_tool_call", "input": custom if is_whole else ""}
        return item | {"type": "function_call", "arguments": segment.text}

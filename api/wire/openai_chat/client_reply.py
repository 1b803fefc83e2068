"""Events to a chat completion, whole or as chunks."""

import secrets
import time
from collections.abc import Sequence

from pydantic_core import to_json

from tandem.actors.chat import ChatEvent, Delta, Finished, Json, Logprob, ToolCallDelta, Usage, joined_calls


def server_sent(payload: Json) -> bytes:
    return b"data: " + to_json(payload, inf_nan_mode="null") + b"\n\n"


def _logprob(entry: Logprob) -> Json:
    return {
        "token": entry.token.decode(errors="replace"),
        "logprob": max(entry.logprob, -9999.0),
        "bytes": list(entry.token),
    }


def _logprobs(entries: Sequence[Logprob]) -> Json | None:
    return (
        {"content": [_logprob(e) | {"top_logprobs": list(map(_logprob, e.top))} for e in entries]} if entries else None
    )


def _usage(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
    } | (usage.extra or {})


def _call(call: ToolCallDelta) -> Json:
    function = ({"name": call.name} if call.name else {}) | {"arguments": call.arguments}
    return (call.extra or {}) | ({"id": call.id, "type": "function"} if call.id else {}) | {"function": function}


class Reply:
    def __init__(self, model: str, *, wants_usage: bool) -> None:
        self._head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": model}
        self._wants_usage = wants_usage
        self._role = {"role": "assistant"}  # said once, in the first chunk

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        deltas = [event for event in events if isinstance(event, Delta)]
        finished = next(event for event in reversed(events) if isinstance(event, Finished))
        calls, content = joined_calls(deltas), "".join(delta.content for delta in deltas)
        message: Json = {key: value for delta in deltas for key, value in (delta.extra or {}).items()}
        message |= {"role": "assistant", "content": content or (None if calls else "")}
        if reasoning := "".join(delta.reasoning for delta in deltas):
            message["reasoning_content"] = reasoning
        if calls:
            message["tool_calls"] = list(map(_call, calls))
        logprobs = _logprobs([entry for delta in deltas for entry in delta.logprobs])
        choice = {"index": 0, "message": message, "logprobs": logprobs, "finish_reason": finished.reason}
        usage = _usage(finished.usage or Usage(0, 0))
        return (finished.extra or {}) | self._head | {"object": "chat.completion", "choices": [choice], "usage": usage}

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        return b"".join(server_sent(chunk) for event in events for chunk in self._chunks_of(event))

    def _chunks_of(self, event: ChatEvent) -> list[Json]:
        if isinstance(event, Delta):
            calls = [{"index": call.index} | _call(call) for call in event.tool_calls]
            parts = {"content": event.content, "reasoning_content": event.reasoning, "tool_calls": calls}
            delta = (event.extra or {}) | {key: value for key, value in parts.items() if value}
            return [self._chunk(delta, _logprobs(event.logprobs), None)]
        if not isinstance(event, Finished):
            return []
        chunks = [(event.extra or {}) | self._chunk({}, None, event.reason)]
        if self._wants_usage:
            chunks.append(self._chunk({}, None, None) | {"choices": [], "usage": _usage(event.usage or Usage(0, 0))})
        return chunks

    def _chunk(self, delta: Json, logprobs: Json | None, reason: str | None) -> Json:
        choice = {"index": 0, "delta": self._role | delta, "logprobs": logprobs, "finish_reason": reason}
        self._role = {}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}

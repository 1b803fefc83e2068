"""Events to a chat completion, whole or as chunks."""

import secrets
import time
from collections.abc import Sequence

from pydantic_core import to_json

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Logprob, ToolCallDelta, Usage, joined_calls
from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.api.wire.format import ReplyWriter

DONE = b"data: [DONE]\n\n"
_MIN_LOGPROB = -9999.0


def server_sent(payload: Json) -> bytes:
    return b"data: " + to_json(payload, inf_nan_mode="null") + b"\n\n"


def write_error(error: TandemError) -> Json:
    fields = {"message": error.message, "type": error.type, "param": error.param, "code": error.code}
    return {"error": fields}


def _logprob(entry: Logprob) -> Json:
    return {
        "token": entry.token.decode(errors="replace"),
        "logprob": max(entry.logprob, _MIN_LOGPROB),
        "bytes": list(entry.token),
    }


def _logprobs(entries: Sequence[Logprob]) -> Json | None:
    if not entries:
        return None
    content = [_logprob(entry) | {"top_logprobs": list(map(_logprob, entry.top))} for entry in entries]
    return {"content": content}


def write_usage(finished: Finished) -> Json:
    usage = finished.usage or Usage(0, 0)
    return {
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "total_tokens": usage.prompt_tokens + usage.completion_tokens,
        "prompt_tokens_details": {"cached_tokens": usage.cached_tokens},
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
        **(usage.extra or {}),
    }


def _call(call: ToolCallDelta) -> Json:
    written = dict(call.extra or {})
    if call.id:
        written |= {"id": call.id, "type": "function"}
    function = {}
    if call.name:
        function["name"] = call.name
    function["arguments"] = call.arguments
    written["function"] = function
    return written


def _message(deltas: Sequence[Delta]) -> Json:
    message: Json = {}
    for delta in deltas:
        message |= delta.extra or {}
    if "refusal" in message:
        message["refusal"] = "".join(str((delta.extra or {}).get("refusal", "")) for delta in deltas)
    message["role"] = "assistant"
    message["content"] = "".join(delta.content for delta in deltas)
    if reasoning := "".join(delta.reasoning for delta in deltas):
        message["reasoning_content"] = reasoning
    if calls := joined_calls(deltas):
        message["content"] = message["content"] or None
        message["tool_calls"] = list(map(_call, calls))
    return message


def _delta(event: Delta) -> Json:
    delta = dict(event.extra or {})
    if event.content:
        delta["content"] = event.content
    if event.reasoning:
        delta["reasoning_content"] = event.reasoning
    if event.tool_calls:
        delta["tool_calls"] = [{"index": call.index} | _call(call) for call in event.tool_calls]
    return delta


class DataStream(ReplyWriter):
    """How a stream of bare `data:` lines idles and ends."""

    def keep_alive(self) -> bytes:
        return b": keep-alive\n\n"

    def end(self, error: TandemError | None = None) -> bytes:
        if error is None:
            return DONE
        return server_sent(write_error(error)) + DONE


class Reply(DataStream):
    def __init__(self, model: str, *, wants_usage: bool) -> None:
        reply_id = f"chatcmpl-{secrets.token_hex(12)}"
        self._head = {"id": reply_id, "created": int(time.time()), "model": model}
        self._wants_usage = wants_usage
        self._role = {"role": "assistant"}  # said once, in the first chunk

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        deltas = [event for event in events if isinstance(event, Delta)]
        finished = next(event for event in reversed(events) if isinstance(event, Finished))
        choice = {
            "index": 0,
            "message": _message(deltas),
            "logprobs": _logprobs([entry for delta in deltas for entry in delta.logprobs]),
            "finish_reason": finished.reason,
        }
        return {
            **(finished.extra or {}),
            **self._head,
            "object": "chat.completion",
            "choices": [choice],
            "usage": write_usage(finished),
        }

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        return b"".join(server_sent(chunk) for event in events for chunk in self._chunks_of(event))

    def _chunks_of(self, event: ChatEvent) -> list[Json]:
        if isinstance(event, Delta):
            return [self._chunk(_delta(event), logprobs=_logprobs(event.logprobs))]
        if not isinstance(event, Finished):
            return []
        chunks = [(event.extra or {}) | self._chunk({}, reason=event.reason)]
        if self._wants_usage:
            chunks.append(self._chunk({}) | {"choices": [], "usage": write_usage(event)})
        return chunks

    def _chunk(self, delta: Json, *, logprobs: Json | None = None, reason: str | None = None) -> Json:
        choice = {"index": 0, "delta": self._role | delta, "logprobs": logprobs, "finish_reason": reason}
        self._role = {}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}

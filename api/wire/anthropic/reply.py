"""Events to a message, whole or as a stream."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Usage
from tandem.actors.chat.request import Json
from tandem.actors.errors import ContextLengthError, TandemError
from tandem.api.wire.segments import Segment, SegmentedReply

_SIGNATURE = "unsigned"  # clients need one, and send it back; nothing checks it
_STOP_REASONS = {"length": "max_tokens", "tool_calls": "tool_use", "content_filter": "refusal"}
_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
}


def write_error(error: TandemError) -> Json:
    message = error.message
    if isinstance(error, ContextLengthError):  # Claude Code compacts on these words
        message = f"prompt is too long. {message}"
        if error.context_tokens:
            message = f"prompt is too long: {error.prompt_tokens} tokens > {error.context_tokens} maximum"
    kind = _ERROR_TYPES.get(error.status, "api_error" if error.status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": message}}


def _usage(usage: Usage) -> Json:
    """Here, the cached tokens are not among the input's."""
    return {
        "input_tokens": max(0, usage.prompt_tokens - usage.cached_tokens),
        "cache_read_input_tokens": usage.cached_tokens,
        "cache_creation_input_tokens": 0,
        "output_tokens": usage.completion_tokens,
    }


def _block(segment: Segment, *, is_whole: bool) -> Json:
    if call := segment.call:
        arguments = call.parsed_arguments() if is_whole else {}
        return {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}
    if segment.kind == "reasoning":
        return {"type": "thinking", "thinking": segment.text, "signature": _SIGNATURE if is_whole else ""}
    return {"type": "text", "text": segment.text}


def _delta(segment: Segment, delta: Json) -> Json:
    return {"type": "content_block_delta", "index": segment.index, "delta": delta}


class MessageReply(SegmentedReply):
    def __init__(self, model: str, *, wants_nothing: bool = False) -> None:
        super().__init__()
        self._wants_nothing = wants_nothing
        self._head = {"id": f"msg_{secrets.token_hex(12)}", "type": "message", "role": "assistant", "model": model}

    def take(self, event: ChatEvent) -> Iterator[Json]:
        if self._wants_nothing and isinstance(event, Finished):
            event = Finished("length", event.usage and replace(event.usage, completion_tokens=0))
        if not (self._wants_nothing and isinstance(event, Delta)):
            yield from super().take(event)

    def answer(self) -> Json:
        content = [_block(segment, is_whole=True) for segment in self.segments]
        return self._head | {"content": content, **self._ending(), "usage": self._usage()}

    def beginning(self) -> list[Json]:
        empty: Json = {
            "content": [],
            "stop_reason": None,
            "stop_sequence": None,
            "usage": _usage(Usage(self.input_tokens, 0)),
        }
        return [{"type": "message_start", "message": self._head | empty}]

    def opened(self, segment: Segment) -> list[Json]:
        block = _block(segment, is_whole=False)
        return [{"type": "content_block_start", "index": segment.index, "content_block": block}]

    def added(self, segment: Segment, text: str) -> list[Json]:
        if segment.call:
            arguments = json.dumps(segment.call.parsed_arguments(), ensure_ascii=False)
            return [_delta(segment, {"type": "input_json_delta", "partial_json": arguments})]
        if segment.kind == "reasoning":
            return [_delta(segment, {"type": "thinking_delta", "thinking": text})]
        return [_delta(segment, {"type": "text_delta", "text": text})]

    def closed(self, segment: Segment) -> list[Json]:
        stop = {"type": "content_block_stop", "index": segment.index}
        if segment.kind == "reasoning":
            return [_delta(segment, {"type": "signature_delta", "signature": _SIGNATURE}), stop]
        return [stop]

    def keep_alive(self) -> bytes:
        return self.send([{"type": "ping"}])

    def end(self, error: TandemError | None = None) -> bytes:
        if error:
            return self.send([write_error(error)])
        delta = {"type": "message_delta", "delta": self._ending(), "usage": self._usage()}
        return self.send([delta, {"type": "message_stop"}])

    def _ending(self) -> Json:
        finished = self.finished
        if finished.reason == "stop" and finished.stop_sequence:
            return {"stop_reason": "stop_sequence", "stop_sequence": finished.stop_sequence}
        return {"stop_reason": _STOP_REASONS.get(finished.reason, "end_turn"), "stop_sequence": None}

    def _usage(self) -> Json:
        return _usage(self.finished.usage or Usage(0, 0))

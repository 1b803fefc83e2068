"""An answer in Ollama's form: one JSON object, or one on each line of a stream."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

from pydantic_core import to_json

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Logprob, Usage, joined_calls
from tandem.actors.chat.request import Json, ToolCall
from tandem.actors.errors import TandemError
from tandem.api.wire.format import ReplyWriter
from tandem.api.wire.ollama.context import as_context


def _line(content: Json) -> bytes:
    return to_json(content, inf_nan_mode="null") + b"\n"


def _logprob(entry: Logprob) -> Json:
    written = {"token": entry.token.decode(errors="replace"), "logprob": entry.logprob, "bytes": list(entry.token)}
    return written | ({"top_logprobs": list(map(_logprob, entry.top))} if entry.top else {})


def _whole_calls(deltas: Sequence[Delta]) -> list[Json]:
    """Arguments are an object here, so a call that the output limit has cut cannot be sent."""
    calls = [ToolCall(call.id, call.name, call.arguments) for call in joined_calls(deltas)]
    return [
        {"id": call.id, "function": {"index": index, "name": call.name, "arguments": call.parsed_arguments()}}
        for index, call in enumerate(call for call in calls if call.has_whole_arguments)
    ]


class Reply(ReplyWriter):
    media_type = "application/x-ndjson"

    def __init__(self, model: str, *, is_chat: bool, turns: Sequence[str] | None = None) -> None:
        """With the `turns` before it, the answer ends with a `context`."""
        self._turns = turns
        self._words: list[str] = []
        self._model = model
        self._is_chat = is_chat
        self._with_calls: list[Delta] = []
        self._finished = Finished("stop", None)
        self._started_ns = time.monotonic_ns()
        self._first_token_ns: int | None = None

    def piece(self, deltas: Sequence[Delta] = (), calls: Sequence[Json] = ()) -> Json:
        content = "".join(delta.content for delta in deltas)
        self._words.append(content)
        said: Json = {"role": "assistant", "content": content} if self._is_chat else {"response": content}
        if thinking := "".join(delta.reasoning for delta in deltas):
            said["thinking"] = thinking
        if calls:
            said["tool_calls"] = calls
        piece = {"model": self._model, "created_at": datetime.now(UTC).isoformat()}
        logprobs = [_logprob(entry) for delta in deltas for entry in delta.logprobs]
        extras = {"logprobs": logprobs} if logprobs else {}
        return piece | ({"message": said} if self._is_chat else said) | extras | {"done": False}

    def _ending(self, finished: Finished) -> Json:
        """Only a stream tells when the prompt was read."""
        usage = finished.usage or Usage(0, 0)
        now = time.monotonic_ns()
        first_token_ns = self._first_token_ns or self._started_ns
        context = {"context": as_context([*self._turns, "".join(self._words)])} if self._turns else {}
        return context | {
            "done": True,
            "done_reason": "length" if finished.reason == "length" else "stop",
            "total_duration": now - self._started_ns,
            "load_duration": 0,
            "prompt_eval_count": usage.prompt_tokens,
            "prompt_eval_duration": first_token_ns - self._started_ns,
            "eval_count": usage.completion_tokens,
            "eval_duration": now - first_token_ns,
        }

    def whole(self, events: Sequence[ChatEvent]) -> Json:
        deltas = [event for event in events if isinstance(event, Delta)]
        finished = next(event for event in reversed(events) if isinstance(event, Finished))
        return self.piece(deltas, _whole_calls(deltas)) | self._ending(finished)

    def chunks(self, events: Sequence[ChatEvent]) -> bytes:
        deltas = [event for event in events if isinstance(event, Delta)]
        self._with_calls += [delta for delta in deltas if delta.tool_calls]
        self._finished = next((event for event in events if isinstance(event, Finished)), self._finished)
        if deltas and not self._first_token_ns:
            self._first_token_ns = time.monotonic_ns()
        return _line(self.piece(deltas)) if any(d.content or d.reasoning or d.logprobs for d in deltas) else b""

    def keep_alive(self) -> bytes:
        return _line(self.piece())

    def end(self, error: TandemError | None = None) -> bytes:
        if error:
            return _line({"error": error.message})
        lines = (_line(self.piece(calls=[call])) for call in _whole_calls(self._with_calls))  # Zed takes one a line
        return b"".join(lines) + _line(self.piece() | self._ending(self._finished))

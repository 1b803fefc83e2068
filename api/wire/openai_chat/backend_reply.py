"""A backend's reply, whole or in chunks, to events. Faults that such servers are known for are mended on the way."""

from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from tandem.actors.chat import ChatEvent, Delta, Finished, Json, Logprob, ToolCallDelta, Usage, new_call_id
from tandem.actors.errors import BackendError
from tandem.api.wire.json_text import read_json

_OWN_REPLY_FIELDS = {"id", "object", "created", "model", "choices", "usage"}
_OWN_MESSAGE_FIELDS = {"role", "content", "reasoning_content", "reasoning", "tool_calls"}
_OWN_CALL_FIELDS = {"index", "id", "type", "function"}
_OWN_USAGE_FIELDS = {"prompt_tokens", "completion_tokens", "total_tokens", "prompt_tokens_details"}


def _others(fields: Json, own: set[str]) -> Json | None:
    return {key: value for key, value in fields.items() if key not in own and value is not None} or None


def _text(value: Any) -> str:
    if not isinstance(value, str | None):
        raise TypeError("text was expected")
    return value or ""


def _is_whole(arguments: str) -> bool:
    try:
        return isinstance(read_json(arguments.encode()), dict)
    except ValueError:
        return False


def error_of(content: bytes) -> BackendError:
    try:
        said = read_json(content)
    except ValueError:
        said = content.decode(errors="replace")
    said = said.get("error", said) if isinstance(said, dict) else said
    fields = said if isinstance(said, dict) else {"message": said}
    param, code = (str(fields[key]) if fields.get(key) is not None else None for key in ("param", "code"))
    message = str(fields.get("message") or fields.get("detail") or "The backend refused, and gave no reason.")
    error = BackendError(message[:2000], param=param, code=code)
    error.type = str(fields.get("type") or error.type)
    return error


def _logprob(entry: Json) -> Logprob:
    token = bytes(list(entry["bytes"])) if entry.get("bytes") else _text(entry["token"]).encode()
    logprob = -9999.0 if entry["logprob"] is None else float(entry["logprob"])
    return Logprob(token, logprob, tuple(map(_logprob, entry.get("top_logprobs") or [])))


def _usage(usage: Json, timings: Json) -> Usage:
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens", timings.get("cache_n"))
    counts = (usage.get("prompt_tokens"), usage.get("completion_tokens"), cached)
    prompt, completion, cached = (min(max(0, int(count or 0)), 2**40) for count in counts)
    return Usage(prompt, completion, cached, extra=_others(usage, _OWN_USAGE_FIELDS))


class ReplyReader:
    def __init__(self) -> None:
        self.done = False
        self._reason: str | None = None
        self._usage: Usage | None = None
        self._extra: Json = {}
        self._call_ids: list[str] = []
        self._open: dict[Any, ToolCallDelta] = {}  # by the backend's index, the call so far

    def read(self, payload: bytes) -> list[ChatEvent]:
        if payload in (b"[DONE]", b""):
            self.done |= bool(payload)
            return []
        try:
            reply = read_json(payload)
            if reply.get("error") or ("message" in reply and "choices" not in reply):
                raise error_of(payload)
            return self._events(reply)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            raise BackendError(f"The backend sent something that is no chat completion: {payload[:80]!r}") from None

    def finish(self) -> Finished:
        if self._reason is None and not self.done:
            raise BackendError("The backend's reply broke off before its end. Try again.")
        reason = self._reason or "stop"
        return Finished(
            "tool_calls" if reason == "stop" and self._call_ids else reason, self._usage, self._extra or None
        )

    def _events(self, reply: Json) -> list[ChatEvent]:
        self._extra |= _others(reply, _OWN_REPLY_FIELDS) or {}
        if reply.get("usage"):
            self._usage = _usage(reply["usage"], reply.get("timings") or {})
        if not reply.get("choices"):
            return []
        choice = reply["choices"][0]
        self._reason = _text(choice.get("finish_reason")) or self._reason
        self.done |= "message" in choice
        message = choice.get("delta") or choice.get("message") or {}
        delta = Delta(
            _text(message.get("content")),
            _text(message.get("reasoning_content") or message.get("reasoning")),
            tuple(map(self._call, message.get("tool_calls") or [])),
            tuple(map(_logprob, (choice.get("logprobs") or {}).get("content") or [])),
            _others(message, _OWN_MESSAGE_FIELDS),
        )
        return [] if delta == Delta() else [delta]

    def _call(self, call: Json) -> ToolCallDelta:
        """Some servers give no index or no id, and some give parallel calls the same index."""
        function, given_id = call.get("function") or {}, _text(call.get("id"))
        name, arguments = _text(function.get("name")), function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else to_json(arguments).decode()
        index, known = call.get("index"), self._open.get(call.get("index"))
        if known and given_id in ("", known.id) and not (name and known.name and _is_whole(known.arguments)):
            self._open[index] = replace(known, name=known.name or name, arguments=known.arguments + arguments)
            return ToolCallDelta(known.index, arguments, name="" if known.name else name)
        own_id = given_id if given_id and given_id not in self._call_ids else new_call_id()
        first = ToolCallDelta(len(self._call_ids), arguments, own_id, name, _others(call, _OWN_CALL_FIELDS))
        self._open[index] = replace(first, id=given_id)
        self._call_ids.append(own_id)
        return first

"""A backend's reply, whole or in chunks, to events. Such servers' known faults are mended."""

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


def _error_fields(content: bytes) -> Json:
    try:
        said = read_json(content)
    except ValueError:
        said = content.decode(errors="replace")
    if isinstance(said, dict):
        said = said.get("error", said)
    if isinstance(said, dict):
        return said
    return {"message": said}


def _optional_text(value: Any) -> str | None:
    if value is None:
        return None
    return str(value)


def error_of(content: bytes) -> BackendError:
    fields = _error_fields(content)
    message = fields.get("message") or fields.get("detail") or "The backend refused, and gave no reason."
    param = _optional_text(fields.get("param"))
    code = _optional_text(fields.get("code"))
    error = BackendError(str(message)[:2000], param=param, code=code)
    error.type = str(fields.get("type") or error.type)
    return error


def _logprob(entry: Json) -> Logprob:
    token = bytes(list(entry.get("bytes") or [])) or _text(entry["token"]).encode()
    logprob = entry["logprob"]
    if logprob is None:
        logprob = -9999.0
    return Logprob(token, float(logprob), tuple(map(_logprob, entry.get("top_logprobs") or [])))


def _count(value: Any) -> int:
    return min(max(0, int(value or 0)), 2**40)


def _usage(usage: Json, timings: Json) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    return Usage(
        prompt_tokens=_count(usage.get("prompt_tokens")),
        completion_tokens=_count(usage.get("completion_tokens")),
        cached_tokens=_count(details.get("cached_tokens", timings.get("cache_n"))),
        extra=_others(usage, _OWN_USAGE_FIELDS),
    )


def _continues(call: ToolCallDelta, given_id: str, name: str) -> bool:
    """A piece begins another call if it has another id, or a name when this call is complete."""
    if given_id not in ("", call.id):
        return False
    return not (name and call.name and _is_whole(call.arguments))


class ReplyReader:
    def __init__(self) -> None:
        self.done = False
        self._reason: str | None = None
        self._usage: Usage | None = None
        self._extra: Json = {}
        self._call_ids: list[str] = []
        self._open: dict[Any, ToolCallDelta] = {}  # by the backend's index, the call so far

    def read(self, payload: bytes) -> list[ChatEvent]:
        if payload == b"[DONE]":
            self.done = True
            return []
        if not payload:
            return []
        try:
            reply = read_json(payload)
            if reply.get("error") or ("message" in reply and "choices" not in reply):
                raise error_of(payload)
            return self._events(reply)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            message = f"The backend sent something that is no chat completion: {payload[:80]!r}"
            raise BackendError(message) from None

    def finish(self) -> Finished:
        if self._reason is None and not self.done:
            raise BackendError("The backend's reply broke off before its end. Try again.")
        reason = self._reason or "stop"
        if reason == "stop" and self._call_ids:
            reason = "tool_calls"
        return Finished(reason, self._usage, self._extra or None)

    def _events(self, reply: Json) -> list[ChatEvent]:
        self._extra |= _others(reply, _OWN_REPLY_FIELDS) or {}
        if reply.get("usage"):
            self._usage = _usage(reply["usage"], reply.get("timings") or {})
        if not reply.get("choices"):
            return []
        choice = reply["choices"][0]
        self._reason = _text(choice.get("finish_reason")) or self._reason
        if "message" in choice:
            self.done = True
        message = choice.get("delta") or choice.get("message") or {}
        logprobs = choice.get("logprobs") or {}
        delta = Delta(
            content=_text(message.get("content")),
            reasoning=_text(message.get("reasoning_content") or message.get("reasoning")),
            tool_calls=tuple(map(self._call, message.get("tool_calls") or [])),
            logprobs=tuple(map(_logprob, logprobs.get("content") or [])),
            extra=_others(message, _OWN_MESSAGE_FIELDS),
        )
        if delta == Delta():
            return []
        return [delta]

    def _call(self, call: Json) -> ToolCallDelta:
        """Some servers give no index or no id, and some give parallel calls the same index."""
        index = call.get("index")
        given_id = _text(call.get("id"))
        function = call.get("function") or {}
        name = _text(function.get("name"))
        arguments = function.get("arguments") or ""
        if not isinstance(arguments, str):
            arguments = to_json(arguments).decode()

        known = self._open.get(index)
        if known and _continues(known, given_id, name):
            if known.name:
                name = ""
            self._open[index] = replace(known, name=known.name or name, arguments=known.arguments + arguments)
            return ToolCallDelta(known.index, arguments, name=name)

        own_id = given_id
        if not given_id or given_id in self._call_ids:
            own_id = new_call_id()
        extra = _others(call, _OWN_CALL_FIELDS)
        first = ToolCallDelta(len(self._call_ids), arguments, own_id, name, extra)
        self._open[index] = replace(first, id=given_id)
        self._call_ids.append(own_id)
        return first

"""A backend's reply, whole or in chunks, to events. Such servers' known faults are mended."""

import re
from typing import Any

from tandem.actors.chat.events import ChatEvent, Delta, Finished, Logprob, Usage
from tandem.actors.chat.request import Json
from tandem.actors.errors import BackendError
from tandem.api.wire.json_text import read_json
from tandem.api.wire.openai_chat.backend_calls import CallReader

_OWN_REPLY_FIELDS = {"id", "object", "created", "model", "choices", "usage"}
_OWN_MESSAGE_FIELDS = {"role", "content", "reasoning_content", "reasoning", "tool_calls"}
_OWN_USAGE_FIELDS = {"prompt_tokens", "completion_tokens", "total_tokens", "prompt_tokens_details"}
_HEARTBEAT = re.compile(rb"[\w -]{0,20}")  # such as `ping` or `null`
_HIGH_HALF = re.compile(rb'(?<!\\)\\ud[89ab][0-9a-f]{2}(?=")', re.IGNORECASE)
_LOW_HALF = re.compile(rb'(?<=")\\ud[c-f][0-9a-f]{2}', re.IGNORECASE)


def _others(fields: Json, own: set[str]) -> Json | None:
    return {key: value for key, value in fields.items() if key not in own and value is not None} or None


def _text(value: Any) -> str:
    if not isinstance(value, str | None):
        raise TypeError("text was expected")
    return value or ""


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


def _plain_logprobs(logprobs: Json) -> list[Logprob]:
    """In the shape of a plain completion's."""
    tokens = logprobs.get("tokens") or []
    tops = logprobs.get("top_logprobs") or [{}] * len(tokens)
    return [
        Logprob(token.encode(), float(value or 0), tuple(Logprob(w.encode(), float(p)) for w, p in (top or {}).items()))
        for token, value, top in zip(tokens, logprobs.get("token_logprobs") or [], tops, strict=False)
    ]


def _words(content: Any, kind: str) -> str:
    """Of content that may be a list of parts, as Mistral's is: those of one kind, `text` or `thinking`."""
    if not isinstance(content, list):
        return _text(content) if kind == "text" else ""
    return "".join(_words(part.get(kind), "text") for part in content if part.get("type", "text") == kind)


class ReplyReader:
    def __init__(self) -> None:
        self.done = False
        self.reasoning_key: str | None = None  # what this server calls it
        self._reason: str | None = None
        self._stop_sequence: str | None = None
        self._usage: Usage | None = None
        self._extra: Json = {}
        self._calls = CallReader()
        self._high_half = b""

    def read(self, payload: bytes) -> list[ChatEvent]:
        if payload == b"[DONE]":
            self.done = True
            return []
        if _HEARTBEAT.fullmatch(payload):
            return []
        try:
            reply = read_json(self._with_whole_characters(payload), allow_infinity=True)
            if reply.get("error") or ("message" in reply and "choices" not in reply):
                raise error_of(payload)
            return self._events(reply)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            message = f"The backend sent something that is no chat completion: {payload[:80]!r}"
            raise BackendError(message) from None

    def last_events(self) -> list[ChatEvent]:
        finished = self.finish()
        if calls := tuple(self._calls.finish(is_cut=finished.reason == "length")):
            return [Delta(tool_calls=calls), finished]
        return [finished]

    def finish(self) -> Finished:
        if self._reason is None and not self.done:
            raise BackendError("The backend's reply broke off before its end. Try again.")
        reason = self._reason or "stop"
        if reason == "stop" and self._calls.calls:
            reason = "tool_calls"
        return Finished(reason, self._usage, self._extra or None, self._stop_sequence)

    def _with_whole_characters(self, payload: bytes) -> bytes:
        """The first half of a surrogate pair that ends a string waits for the second, in the next chunk."""
        if self._high_half:
            payload = _LOW_HALF.sub(lambda low: self._high_half + low[0], payload, count=1)
            self._high_half = b""
        if high := _HIGH_HALF.search(payload):
            self._high_half = high[0]
            return payload[: high.start()] + payload[high.end() :]
        return payload

    def _events(self, reply: Json) -> list[ChatEvent]:
        self._extra |= _others(reply, _OWN_REPLY_FIELDS) or {}
        if reply.get("usage"):
            self._usage = _usage(reply["usage"], reply.get("timings") or {})
        if not reply.get("choices"):
            return []
        choice = reply["choices"][0]
        self._reason = _text(choice.get("finish_reason")) or self._reason
        if isinstance(choice.get("stop_reason"), str):  # vLLM's
            self._stop_sequence = choice["stop_reason"]
        if "message" in choice:
            self.done = True
        message = choice.get("delta") or choice.get("message") or {"content": choice.get("text")}
        delta = self._delta(message, choice.get("logprobs") or {})
        if delta == Delta():
            return []
        return [delta]

    def _delta(self, message: Json, logprobs: Json) -> Delta:
        reasoning = _words(message.get("content"), "thinking")
        if key := next((key for key in ("reasoning_content", "reasoning") if message.get(key)), None):
            self.reasoning_key = key
            reasoning = _text(message[key])
        return Delta(
            content=_words(message.get("content"), "text"),
            reasoning=reasoning,
            tool_calls=tuple(
                delta
                for piece in message.get("tool_calls") or []
                for delta in self._calls.read(piece, is_whole=self.done)
            ),
            logprobs=(*map(_logprob, logprobs.get("content") or []), *_plain_logprobs(logprobs)),
            extra=_others(message, _OWN_MESSAGE_FIELDS),
        )

"""Traces as OpenTelemetry spans, in its conventions for generative AI."""

import json
from collections.abc import Iterator
from typing import Any

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, SpanKind, StatusCode, set_span_in_context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from tandem.actors.chat.request import ChatMessage, Json
from tandem.api.traces.trace import Answer, Trace

_SEND_EVERY_MS = 1_000
_MAX_SPANS_WAITING = 512


def _nanoseconds(at: float) -> int:
    return int(at * 1e9)


def _parts(message: ChatMessage) -> Iterator[Json]:
    text = message.text + message.note
    if message.role == "tool":
        yield {"type": "tool_call_response", "id": message.tool_call_id, "response": text}
    elif text:
        yield {"type": "text", "content": text}
    for call in message.tool_calls:
        yield {"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.parsed_arguments()}


def _message(message: ChatMessage) -> Json:
    return {"role": message.role, "parts": list(_parts(message))}


def _finish_reason(answer: Answer) -> str:
    if not answer.finished:
        return "error"
    return "tool_call" if answer.finished.reason == "tool_calls" else answer.finished.reason


def _resource() -> Resource:
    """A name from OTEL_SERVICE_NAME or OTEL_RESOURCE_ATTRIBUTES wins."""
    return Resource.create({SERVICE_NAME: "tandem"}).merge(OTELResourceDetector().detect())


def _end(span: Span, answer: Answer) -> None:
    if answer.finished:
        span.set_attribute("gen_ai.response.finish_reasons", [_finish_reason(answer)])
    if answer.error:
        span.set_attribute("error.type", answer.error_type)
        span.set_status(StatusCode.ERROR)
    span.end(_nanoseconds(answer.ended_at))


def _usage(answer: Answer) -> dict[str, int]:
    if not (usage := answer.finished and answer.finished.usage):
        return {}
    return {
        "gen_ai.usage.input_tokens": usage.prompt_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
        "gen_ai.usage.output_tokens": usage.completion_tokens,
    }


class Exporter:
    """A span for the turn, and within it one for each call of the model. Verdicts are the turn's events."""

    def __init__(self, endpoint: str, *, with_content: bool) -> None:
        self._with_content = with_content
        url = f"{endpoint.rstrip('/').removesuffix('/v1/traces')}/v1/traces"
        self._provider = TracerProvider(resource=_resource())
        batches = BatchSpanProcessor(OTLPSpanExporter(url), _MAX_SPANS_WAITING, _SEND_EVERY_MS)
        self._provider.add_span_processor(batches)
        self._tracer = self._provider.get_tracer("tandem")

    def export(self, trace: Trace) -> None:
        shared = {"gen_ai.provider.name": "tandem", "gen_ai.request.model": trace.model}
        shared |= {"gen_ai.conversation.id": trace.session} if trace.session else {}
        turn = self._tracer.start_span(
            "turn",
            TraceContextTextMapPropagator().extract({"traceparent": trace.traceparent}),
            SpanKind.SERVER,
            shared | {"tandem.turn.id": trace.id, "tandem.profile": trace.profile},
            start_time=_nanoseconds(trace.delivered.at),
        )
        for request, attempt in zip(trace.asked, trace.attempts, strict=True):
            attributes: dict[str, Any] = shared | {"gen_ai.operation.name": "chat"} | _usage(attempt)
            if self._with_content:
                reason = {"finish_reason": _finish_reason(attempt)}
                attributes["gen_ai.input.messages"] = json.dumps(list(map(_message, request.messages)))
                attributes["gen_ai.output.messages"] = json.dumps([_message(attempt.message) | reason])
            within, start = set_span_in_context(turn), _nanoseconds(attempt.at)
            _end(
                self._tracer.start_span(f"chat {trace.model}", within, SpanKind.CLIENT, attributes, None, start),
                attempt,
            )
        for verdict in trace.verdicts:
            said = {"tandem.guard": verdict.guard, "tandem.outcome": verdict.outcome}
            said |= {"tandem.reason": verdict.fact} if self._with_content else {}
            at = trace.attempts[verdict.attempt - 1].ended_at if verdict.attempt else trace.delivered.at
            turn.add_event("tandem.verdict", said, _nanoseconds(at))
        _end(turn, trace.delivered)

    def flush(self) -> None:
        self._provider.force_flush(_SEND_EVERY_MS)

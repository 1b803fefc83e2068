"""A backend's body, written from the neutral request alone."""

from tandem.actors.chat.request import ChatRequest, Json
from tandem.api.wire.openai_chat import spelling
from tandem.api.wire.openai_chat.backend_messages import write_message, write_tool


def backend_body(model: str, request: ChatRequest) -> Json:
    body = dict(request.extra or {})
    body["model"] = model
    body["messages"] = list(map(write_message, request.messages))
    body |= _plain_fields(request)
    body |= _limit(request)
    body |= _tool_choice(request)
    _add_response_format(body, request)
    _add_thinking(body, request)
    _add_stream_options(body, request)
    if request.is_plain_text:
        body["prompt"] = body.pop("messages")[0]["content"]
        body.setdefault("max_tokens", None)  # or it is 16
        if body.pop("logprobs", None):
            body["logprobs"] = body.pop("top_logprobs", 0)
    return body


def _plain_fields(request: ChatRequest) -> Json:
    """Those that are set, and those that the client stated although they are off."""
    sampling = request.sampling
    unset_when_none = {
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "top_k": sampling.top_k,
        "min_p": sampling.min_p,
        "repetition_penalty": sampling.repetition_penalty,
        "seed": sampling.seed,
        "reasoning_effort": request.reasoning_effort,
        "user": request.user,
    }
    off_when_empty = {
        "tools": list(map(write_tool, request.tools)),
        "presence_penalty": sampling.presence_penalty,
        "frequency_penalty": sampling.frequency_penalty,
        "logit_bias": {str(token): bias for token, bias in sampling.logit_bias},
        "stop": _stop(request),
        "ignore_eos": request.ignore_eos,
        "logprobs": request.top_logprobs is not None,
        "stream": request.stream,
    }
    if request.top_logprobs is not None:
        off_when_empty["top_logprobs"] = request.top_logprobs
    fields: Json = {key: value for key, value in unset_when_none.items() if value is not None}
    fields |= {key: value for key, value in off_when_empty.items() if value or key in request.spelling}
    return fields


def _stop(request: ChatRequest) -> str | list[str]:
    if spelling.ONE_STOP in request.spelling and len(request.stop) == 1:
        return request.stop[0]
    return list(request.stop)


def _limit(request: ChatRequest) -> Json:
    """Some servers know only one of its two names."""
    if request.max_tokens is None:
        return {}
    stated = [key for key in ("max_tokens", "max_completion_tokens") if key in request.spelling]
    return dict.fromkeys(stated or ["max_tokens"], request.max_tokens)


def _tool_choice(request: ChatRequest) -> Json:
    """Servers refuse either key in a request that has no tools."""
    fields: Json = {}
    if "tool_choice" in request.spelling or (request.tools and request.tool_choice != "auto"):
        fields["tool_choice"] = request.tool_choice
    if "parallel_tool_calls" in request.spelling or (request.tools and not request.parallel_tool_calls):
        fields["parallel_tool_calls"] = request.parallel_tool_calls
    return fields


def _add_response_format(body: Json, request: ChatRequest) -> None:
    schema = request.response_schema
    others = body.get("response_format") or {}
    if schema is None:
        if "response_format" in request.spelling:
            body["response_format"] = {"type": "text"}
    elif schema == spelling.ANY_OBJECT and spelling.JSON_OBJECT in request.spelling:
        body["response_format"] = others | {"type": "json_object"}
    else:
        described = others.get("json_schema")
        if described is None:
            described = {"name": "answer"}
        described = described | {"schema": schema}
        body["response_format"] = others | {"type": "json_schema", "json_schema": described}


def _add_thinking(body: Json, request: ChatRequest) -> None:
    if request.thinking is None:
        return
    implied = spelling.thinking_implied_by(request.reasoning_effort)
    if request.thinking != implied or spelling.ENABLE_THINKING in request.spelling:
        options = body.get("chat_template_kwargs") or {}
        body["chat_template_kwargs"] = options | {"enable_thinking": request.thinking}


def _add_stream_options(body: Json, request: ChatRequest) -> None:
    """The journal and the metrics want the usage, whether or not the client does."""
    options = body.pop("stream_options", None) or {}
    if request.stream:
        body["stream_options"] = options | {"include_usage": True}

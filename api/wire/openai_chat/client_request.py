"""A client's chat completion request, to the neutral form."""

from tandem.actors.chat.request import ChatRequest, Json, Sampling, ToolChoice
from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import check_request
from tandem.api.wire.openai_chat import spelling
from tandem.api.wire.openai_chat.body import ChatBody, ChosenTools, GenerationBody, ResponseFormat
from tandem.api.wire.openai_chat.client_messages import read_message, read_tool

# These pass through: whole, or without the inner keys that the neutral form has.
_PASSING_KEYS = {"n", "functions", "modalities", "stream_options", "chat_template_kwargs", "response_format"}
_KNOWN_KEYS = {*ChatBody.model_fields, "user"} - _PASSING_KEYS


def read_request(body: ChatBody, wire: Json) -> ChatRequest:
    """`wire` is the JSON that `body` was validated from."""
    _refuse_what_cannot_be_honoured(body)
    tools = tuple(map(read_tool, body.tools or [], wire.get("tools") or []))
    tool_choice, allowed_tools = _tool_choice(body)
    request = ChatRequest(
        messages=tuple(map(read_message, body.messages, wire["messages"])),
        tools=tools,
        tool_choice=tool_choice,
        allowed_tools=allowed_tools,
        parallel_tool_calls=_allows_parallel_calls(body),
        response_schema=_schema(body.response_format),
        sampling=read_sampling(body),
        max_tokens=body.max_completion_tokens or body.max_tokens,
        stop=read_stop(body),
        ignore_eos=bool(body.ignore_eos),
        top_logprobs=_top_logprobs(body),
        thinking=_thinking(body),
        reasoning_effort=body.reasoning_effort,
        user=_user(wire),
        stream=bool(body.stream),
        extra=_extra(body, wire) or None,
        spelling=_spelling(body, wire),
    )
    check_request(request, body.model or "")
    return request


def _refuse_what_cannot_be_honoured(body: ChatBody) -> None:
    if body.n not in (None, 1):
        raise BadRequestError("`n` must be 1; send one request for each answer.", param="n")
    if body.functions:
        raise BadRequestError("`functions` is not supported; send them as `tools`.", param="functions")
    if set(body.modalities or []) - {"text"}:
        raise BadRequestError("Only text can be generated; leave `modalities` out.", param="modalities")
    if body.top_logprobs and not body.logprobs:
        raise BadRequestError("`top_logprobs` needs `logprobs: true`.", param="top_logprobs")


def _tool_choice(body: ChatBody) -> tuple[ToolChoice, tuple[str, ...]]:
    wanted = body.tool_choice or "auto"
    if not isinstance(wanted, ChosenTools):
        return wanted, ()
    if wanted.function:
        return "required", (wanted.function.name,)
    if allowed := wanted.allowed_tools:
        return allowed.mode, tuple(tool.function.name for tool in allowed.tools)
    message = "`tool_choice` must have a `function` or `allowed_tools`."
    raise BadRequestError(message, param="tool_choice")


def _allows_parallel_calls(body: ChatBody) -> bool:
    if isinstance(body.tool_choice, ChosenTools) and body.tool_choice.function:
        return False
    return body.parallel_tool_calls is not False


def _schema(wanted: ResponseFormat | None) -> Json | None:
    if wanted is None or wanted.type == "text":
        return None
    if wanted.schema_ is not None:
        return wanted.schema_
    if wanted.type == "json_object":
        return dict(spelling.ANY_OBJECT)
    if wanted.json_schema is None or wanted.json_schema.schema_ is None:
        raise BadRequestError("`response_format` needs `json_schema.schema`.", param="response_format")
    return wanted.json_schema.schema_


def read_sampling(body: GenerationBody) -> Sampling:
    return Sampling(
        temperature=body.temperature,
        top_p=body.top_p,
        top_k=body.top_k,
        min_p=body.min_p,
        repetition_penalty=body.repetition_penalty,
        presence_penalty=body.presence_penalty or 0.0,
        frequency_penalty=body.frequency_penalty or 0.0,
        logit_bias=tuple((body.logit_bias or {}).items()),
        seed=body.seed,
    )


def read_stop(body: GenerationBody) -> tuple[str, ...]:
    stops = [body.stop] if isinstance(body.stop, str) else body.stop
    return tuple(stop for stop in stops or [] if stop)


def _top_logprobs(body: ChatBody) -> int | None:
    if not body.logprobs:
        return None
    return body.top_logprobs or 0


def _thinking_switch(body: ChatBody) -> bool | None:
    if body.chat_template_kwargs is None:
        return None
    return body.chat_template_kwargs.enable_thinking


def _thinking(body: ChatBody) -> bool | None:
    switch = _thinking_switch(body)
    if switch is None:
        return spelling.thinking_implied_by(body.reasoning_effort)
    return switch


def _user(wire: Json) -> str | None:
    if wire.get("user") is None:
        return None
    return str(wire["user"])


def _without(fields: Json, key: str) -> Json:
    return {name: value for name, value in fields.items() if name != key}


def _extra(body: ChatBody, wire: Json) -> Json:
    extra = {key: value for key, value in wire.items() if key not in _KNOWN_KEYS or value is None}
    if _thinking_switch(body) is not None:
        options = extra.pop("chat_template_kwargs")
        if others := _without(options, "enable_thinking"):
            extra["chat_template_kwargs"] = others
    if body.response_format:
        others = _without(_without(extra.pop("response_format"), "type"), "schema")
        if body.response_format.type == "json_schema" and body.response_format.json_schema:
            others["json_schema"] = _without(others["json_schema"], "schema")
        if others:
            extra["response_format"] = others
    return extra


def _spelling(body: ChatBody, wire: Json) -> frozenset[str]:
    names = {key for key in _KNOWN_KEYS if wire.get(key) is not None}
    if isinstance(body.stop, str):
        names.add(spelling.ONE_STOP)
    if _thinking_switch(body) is not None:
        names.add(spelling.ENABLE_THINKING)
    if body.response_format:
        names.add("response_format")
        if body.response_format.type == "json_object":
            names.add(spelling.JSON_OBJECT)
    return frozenset(names)

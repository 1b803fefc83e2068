"""The neutral request to a backend's body. What came from a client goes on as it came, with the notes added."""

from tandem.actors.chat import ChatMessage, ChatRequest, Json


def _written(message: ChatMessage) -> Json:
    written: Json = {"role": message.role, "content": message.text}
    if message.tool_calls:
        written["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.tool_calls
        ]
    return written | ({"tool_call_id": message.tool_call_id} if message.role == "tool" else {})


def _message(message: ChatMessage) -> Json:
    wire = message.wire or _written(message)
    if not message.note:
        return wire
    content = wire.get("content") or ""
    if isinstance(content, str):
        return wire | {"content": content + message.note}
    last = content[-1]
    if isinstance(last, dict) and isinstance(last.get("text"), str):  # servers join parts in different ways
        return wire | {"content": [*content[:-1], last | {"text": last["text"] + message.note}]}
    return wire | {"content": [*content, {"type": "text", "text": message.note}]}


def _own_fields(request: ChatRequest) -> Json:
    """Of a request that the server itself makes."""
    fields: Json = {"temperature": request.sampling.temperature, "max_tokens": request.max_tokens}
    if request.top_logprobs is not None:
        fields |= {"logprobs": True, "top_logprobs": request.top_logprobs}
    if request.response_schema is not None:
        schema = {"name": "answer", "schema": request.response_schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": schema}
    return {name: value for name, value in fields.items() if value is not None}


def backend_body(model: str, request: ChatRequest) -> Json:
    body = _own_fields(request) if request.wire is None else dict(request.wire)
    body |= {"model": model, "messages": list(map(_message, request.messages))}
    sent = {tool["function"]["name"] for tool in body.get("tools") or []}
    if added := [tool for tool in request.tools if tool.name not in sent]:  # a worker's
        functions = [{"name": t.name, "description": t.description, "parameters": t.parameters} for t in added]
        body["tools"] = [{"type": "function", "function": function} for function in functions] + (
            body.get("tools") or []
        )
    if request.tools and request.tool_choice in ("auto", "none") and not request.allowed_tools:
        changed = body.get("tool_choice") not in (None, request.tool_choice) or request.tool_choice == "none"
        body |= {"tool_choice": request.tool_choice} if changed else {}
    if request.thinking is not None and "reasoning_effort" not in body:
        body["chat_template_kwargs"] = (body.get("chat_template_kwargs") or {}) | {"enable_thinking": request.thinking}
    if body.get("stream"):
        body["stream_options"] = (body.get("stream_options") or {}) | {"include_usage": True}
    return body

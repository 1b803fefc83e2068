"""Changes to a request's body that a backend's refusal calls for. Each gives the same body if it has nothing to do."""

import re
from collections.abc import Callable

from tandem.actors.chat.dialects.mistral import Mistral
from tandem.actors.chat.request import ImagePart, Json
from tandem.actors.chat.templates.conversation import ACKNOWLEDGEMENT


def without(body: Json, *keys: str) -> Json:
    return {key: value for key, value in body.items() if key not in keys}


def _without_images(body: Json) -> Json:
    line = {"type": "text", "text": ImagePart("").text}
    messages = []
    for message in body["messages"]:
        if isinstance(parts := message.get("content"), list):
            message = message | {"content": [line if part.get("type") == "image_url" else part for part in parts]}
        messages.append(message)
    return body | {"messages": messages}


def _taking_turns(body: Json) -> Json:
    messages: list[Json] = []
    for message in body["messages"]:
        if messages and messages[-1]["role"] == "tool" and message["role"] in ("user", "system"):
            messages.append({"role": "assistant", "content": ACKNOWLEDGEMENT})
        messages.append(message)
    return body | {"messages": messages}


def _with_short_ids(body: Json) -> Json:
    short = Mistral().call_id
    messages = []
    for message in body["messages"]:
        if calls := message.get("tool_calls"):
            message = message | {"tool_calls": [call | {"id": short(call.get("id", ""))} for call in calls]}
        if call_id := message.get("tool_call_id"):
            message = message | {"tool_call_id": short(call_id)}
        messages.append(message)
    return body | {"messages": messages}


def _unstreamed(body: Json) -> Json:
    return without(body, "stream", "stream_options")


# By the words of llama.cpp, Ollama, vLLM, LM Studio, and Mistral's templates and tokenizer.
_REMEDIES: dict[str, Callable[[Json], Json]] = {
    r"chat_template": lambda body: without(body, "chat_template_kwargs"),
    r"does not support thinking": lambda body: without(body, "reasoning_effort"),
    r"image input is not supported|not support (?:image|vision|multimodal)|not a multimodal model"
    r"|missing data required for image input|at most 0 image": _without_images,
    r"role '\w+' after role 'tool'|roles must alternate": _taking_turns,
    r"tool.call.ids? .*length (?:of )?9": _with_short_ids,
    r"logprobs is not supported with tools": _unstreamed,
}


def remedied(body: Json, said: str) -> Json | None:
    named = (remedy for words, remedy in _REMEDIES.items() if re.search(words, said, re.IGNORECASE))
    changed = (remedy(body) for remedy in named if "messages" in body)
    return next((one for one in changed if one != body), None)

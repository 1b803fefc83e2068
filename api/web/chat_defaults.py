"""A request with what its model's name gives it. Whatever the request states itself wins."""

from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.actors.settings import ChatDefaults


def with_defaults(request: ChatRequest, defaults: ChatDefaults) -> ChatRequest:
    if not defaults.for_chats:
        return request
    stated = {
        "temperature": defaults.temperature,
        "top_p": defaults.top_p,
        "top_k": defaults.top_k,
        "min_p": defaults.min_p,
        "repetition_penalty": defaults.repeat_penalty or None,
        "presence_penalty": defaults.presence_penalty,
        "frequency_penalty": defaults.frequency_penalty,
        "seed": None if defaults.seed == -1 else defaults.seed,
    }
    left_open = [name for name in stated if getattr(request.sampling, name) == getattr(Sampling(), name)]
    sampling = replace(request.sampling, **{name: stated[name] for name in left_open if stated[name] is not None})  # type: ignore[arg-type]
    messages = request.messages
    if defaults.system and not request.is_plain_text and all(message.role != "system" for message in messages[:1]):
        messages = (ChatMessage("system", defaults.system), *messages)
    max_tokens = request.max_tokens or max(0, defaults.num_predict or 0) or None
    stop = request.stop or defaults.stop or ()
    return replace(request, messages=messages, sampling=sampling, max_tokens=max_tokens, stop=stop)

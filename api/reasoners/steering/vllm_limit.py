"""The output limit of a raw prompt on vLLM, which reads none as 16 and refuses one that its context has no room for."""

from tandem.actors.chat.request import Json
from tandem.actors.errors import BackendError, ContextLengthError
from tandem.api.reasoners.connection import Connection

_COUNTING_S = 30.0  # it tokenises in a queue, behind other callers' prompts


async def with_fitting_limit(connection: Connection, body: Json) -> Json:
    """`body` is for `/v1/completions`. Its `max_tokens` becomes the room that is left, unless it is lower."""
    asked: Json = {key: body[key] for key in ("model", "prompt", "add_special_tokens") if key in body}
    status, reply = await connection.ask(f"{connection.root_url}/tokenize", asked, _COUNTING_S)
    tokens, context = reply.get("count"), reply.get("max_model_len")
    if not isinstance(tokens, int) or not isinstance(context, int):
        raise BackendError(f"The backend {connection.name} did not count the prompt; /tokenize answered {status}.")
    if tokens >= context:
        raise ContextLengthError.of(tokens, context)
    return body | {"max_tokens": min(body.get("max_tokens") or context, context - tokens)}

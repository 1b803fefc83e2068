"""Where this format has two ways to say one thing, the names for the way that a client took.

A request's `spelling` also has each known key that the client gave a value, so that a stated
default is stated again: a backend's own default may differ.
"""

from tandem.actors.chat.request import Json, Role

# Of a request.
ONE_STOP = "stop as a string"
JSON_OBJECT = "json_object"
ENABLE_THINKING = "enable_thinking"

# Of a message.
NO_CONTENT = "no content"
ROLE_ALIASES: dict[str, Role] = {"developer": "system", "function": "tool"}

ANY_OBJECT: Json = {"type": "object"}  # the schema that `json_object` stands for


def thinking_implied_by(reasoning_effort: str | None) -> bool | None:
    if not reasoning_effort:
        return None
    return reasoning_effort not in ("none", "minimal")

"""Names each place in a history by a hash, so that a session is known with no id from the client."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.actors.chat.dialects.base import THINK_TAGS
from tandem.actors.chat.request import ChatMessage
from tandem.api.reading.words import without_tags

_THINK_TAG = THINK_TAGS.opening.strip("<>")  # clients that keep reasoning in the content use it for every model


@dataclass(frozen=True, slots=True)
class History:
    chain: tuple[str, ...]  # for each place, the hash of the history up to it
    indexes: tuple[int, ...]  # for each place, its message's index in the request


def _essence(message: ChatMessage) -> str:
    """What survives a client's serialising it again.

    Reasoning, reminders, outer spaces and the spelling of arguments do not.
    """
    text = without_tags(message.text)
    if message.role == "assistant":
        text = without_tags(text, (_THINK_TAG,))
    pieces = [text, message.tool_call_id]
    pieces += [call.id + call.name for call in message.tool_calls]
    pieces += [image.digest for image in message.images]
    return "\0".join(filter(None, pieces))


def link(previous: str, message: ChatMessage) -> str | None:
    """None for a message that has no place. System prompts have none, as they often hold the date."""
    if message.role == "system":
        return None
    essence = _essence(message)
    if not essence:
        return None
    linked = f"{previous}\0{message.role}\0{essence}"
    return hashlib.sha256(linked.encode(errors="replace")).hexdigest()[:32]


def read_history(messages: Sequence[ChatMessage], seed: str) -> History:
    chain = []
    indexes = []
    previous = seed
    for index, message in enumerate(messages):
        if key := link(previous, message):
            chain.append(key)
            indexes.append(index)
            previous = key
    return History(tuple(chain), tuple(indexes))


def without_images(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """Stored homes may hold keys in which an image counts only by its placeholder. These hash to them."""
    return [ChatMessage(m.role, m.text, m.tool_calls, m.tool_call_id) for m in messages]

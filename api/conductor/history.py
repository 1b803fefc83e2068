"""Names each place in a history by a hash, so that a session is known with no id from the client."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.actors.chat import ChatMessage
from tandem.api.conductor.words import without_tags


@dataclass(frozen=True, slots=True)
class History:
    chain: tuple[str, ...]  # for each place, the hash of the history up to it
    indexes: tuple[int, ...]  # for each place, its message's index in the request


def _essence(message: ChatMessage) -> str:
    """What survives a client's serialising it again: not reasoning, reminders, outer spaces or arguments' spelling."""
    text = without_tags(message.text)
    if message.role == "assistant":
        text = without_tags(text, ("think",))
    return "\0".join(filter(None, [text, message.tool_call_id, *(call.id + call.name for call in message.tool_calls)]))


def link(previous: str, message: ChatMessage) -> str | None:
    """None for a message that has no place. System prompts have none, as they often hold the date."""
    essence = "" if message.role == "system" else _essence(message)
    if not essence:
        return None
    return hashlib.sha256(f"{previous}\0{message.role}\0{essence}".encode(errors="replace")).hexdigest()[:32]


def read_history(messages: Sequence[ChatMessage], seed: str) -> History:
    chain: list[str] = []
    indexes = []
    for index, message in enumerate(messages):
        if key := link(chain[-1] if chain else seed, message):
            chain.append(key)
            indexes.append(index)
    return History(tuple(chain), tuple(indexes))

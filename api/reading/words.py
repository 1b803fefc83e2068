"""The user's own words in a message, without what clients write in the user's name."""

import re

from tandem.actors.chat.request import ChatMessage, TextPart
from tandem.api.reading.clients.registry import ANY_CLIENT

_MAX_TAGS = 1_000
_WHOLE_CHARS = 400
_EDGE_CHARS = 220


def without_tags(text: str, tags: tuple[str, ...] = ANY_CLIENT.moving_tags) -> str:
    """Clients move these from turn to turn, so they are no part of what a message is."""
    for tag in tags:
        if f"<{tag}>" in text:
            text = _without_tag(text, tag)
    return text.strip()


def _without_tag(text: str, tag: str) -> str:
    """One that is never closed stays."""
    if f"</{tag}>" not in text:
        return text
    before, *blocks = text.split(f"<{tag}>", _MAX_TAGS)
    kept = [before]
    for block in blocks:
        _, closed, after = block.partition(f"</{tag}>")
        if closed:
            kept.append(after)
        else:
            kept.append(f"<{tag}>{block}")
    return "".join(kept)


def own_words(message: ChatMessage) -> str:
    """All that the user wrote in it. Clients also send reminders, and a tool's images, in the user's name."""
    if message.role != "user" or message.is_retry:
        return ""
    return _without_clients_text("\n".join(part.text for part in message.parts if isinstance(part, TextPart)))


def _without_clients_text(text: str) -> str:
    text = without_tags(text, ANY_CLIENT.moving_tags + ANY_CLIENT.context_tags)
    if re.match(ANY_CLIENT.own_message, text):
        return ""
    for tag in ANY_CLIENT.users_tags:
        before, opened, rest = text.rpartition(f"<{tag}>")
        inner, closed, _ = rest.partition(f"</{tag}>")
        starts_a_line = before == "" or before.endswith("\n")
        if opened and closed and inner.strip() and starts_a_line and "```" not in before:
            text = inner.strip()
    return text


def users_words(text: str) -> str:
    """Of a long message, the first and last paragraph: a request precedes or follows its paste."""
    text = _without_clients_text(text)
    if len(text) <= _WHOLE_CHARS:
        return text
    head = re.split(r"\n\s*\n|```", text[:_EDGE_CHARS])[0].strip()
    tail = re.split(r"\n\s*\n|```", text[-_EDGE_CHARS:])[-1].strip()
    return f"{head}\n{tail}".strip() or text[:_WHOLE_CHARS]

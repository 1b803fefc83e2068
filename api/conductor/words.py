"""The user's own words in a message, and the requests that a client makes for itself."""

import re
from typing import Literal

from tandem.actors.chat import ChatRequest

SideRequest = Literal["title", "compaction"]

_CLIENT_TAGS = ("system-reminder", "system_reminder", "environment_details", "environment_context", "memory-context")
_OWN_WORDS = ("user_query", "task", "user_message")
_WHOLE_CHARS = 400
_EDGE_CHARS = 220
_SCANNED_CHARS = 1_500

_SESSION = r"(?:conversation|chat|thread|session|exchange)"
_TITLE = re.compile(
    rf"\btitle generat|\b{_SESSION} title\b"
    rf"|\btitle\b[^.\n]{{0,60}}\b(?:for|of|summari\w+)\b[^.\n]{{0,20}}\b{_SESSION}\b(?! (?:app|bot|room|widget))",
    re.IGNORECASE,
)
_COMPACTION = re.compile(
    rf"summari[sz]ation (?:agent|assistant)|context (?:checkpoint|compaction)|handoff summary|turns to summari[sz]e"
    rf"|summar\w+[^.\n]{{0,40}}\b{_SESSION} (?:turns|history|so far|above)",
    re.IGNORECASE,
)


def without_tags(text: str, tags: tuple[str, ...] = _CLIENT_TAGS) -> str:
    """Clients move these from turn to turn, so they are no part of what a message is."""
    for tag in tags:
        if f"<{tag}>" in text:
            before, *blocks = text.split(f"<{tag}>")
            parts = (block.partition(f"</{tag}>") for block in blocks)
            text = before + "".join(rest if closed else f"<{tag}>{inner}" for inner, closed, rest in parts)
    return text.strip()


def users_words(text: str) -> str:
    """Of a long message, the first and the last paragraph: a request stands before or after its paste."""
    text = without_tags(text)
    for tag in _OWN_WORDS:
        before, opened, rest = text.rpartition(f"<{tag}>")
        inner, closed, _ = rest.partition(f"</{tag}>")
        if opened and closed and inner.strip() and before[-1:] in ("", "\n") and "```" not in before:
            text = inner.strip()
    if len(text) <= _WHOLE_CHARS:
        return text
    head = re.split(r"\n\s*\n|```", text[:_EDGE_CHARS])[0].strip()
    tail = re.split(r"\n\s*\n|```", text[-_EDGE_CHARS:])[-1].strip()
    return f"{head}\n{tail}".strip() or text[:_WHOLE_CHARS]


def side_request(request: ChatRequest) -> SideRequest | None:
    if request.tools:
        return None
    roles, last = [message.role for message in request.messages], request.messages[-1].text
    if "assistant" in roles:
        return None
    if last.startswith("### Task:") and "<chat_history>" in last:  # Open WebUI's tags and follow-ups count as titles
        return "title"
    instructions = "\n".join(message.text[:_SCANNED_CHARS] for message in request.messages[:2])
    # A user who only talks about summaries has neither a system prompt that asks for one, nor a transcript.
    has_transcript = roles[0] == "system" or len(last) > _SCANNED_CHARS or last.startswith("You are ")
    wrapped = "<conversation>" in last and "</conversation>" in last
    if wrapped or (
        _COMPACTION.search(instructions if len(last) > _WHOLE_CHARS else request.messages[0].text[:_SCANNED_CHARS])
        and has_transcript
    ):
        return "compaction"
    system = request.messages[0].text[:_SCANNED_CHARS] if roles[0] == "system" else ""
    if roles == ["system", "user", "user"]:
        return "title" if re.search(r"\btitle", instructions, re.IGNORECASE) else None
    return "title" if _TITLE.search(system) else None

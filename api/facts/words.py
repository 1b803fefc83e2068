"""The user's own words in a message, and the requests that a client makes for itself."""

import re
from collections.abc import Sequence
from typing import Literal

from tandem.actors.chat.request import ChatMessage, ChatRequest, TextPart

SideRequest = Literal["title", "compaction"]

_CLIENT_TAGS = (
    "system-reminder",
    "system_reminder",
    "environment_details",
    "environment_context",
    "memory-context",
)
# These stay in their place, so they are part of what a message is, though not of what the user says.
_CONTEXT_TAGS = ("local-command-caveat", "local-command-stdout", "turn_aborted", "user_instructions", "skill")
_PROJECT_RULES = "# AGENTS.md instructions"  # Codex sends the file as a message of the user's
_INTERRUPTION = "[Request interrupted"  # Claude Code's
_OWN_WORDS = ("user_query", "task", "user_message")
_MAX_TAGS = 1_000
_WHOLE_CHARS = 400
_EDGE_CHARS = 220
_SCANNED_CHARS = 1_500
_MIN_ORDER_CHARS = 200
_MAX_ORDER_CHARS = 20_000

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
_ORDER_TO_COMPACT = re.compile(
    r"task is to create a detailed summary of (?:the|this)|performing a context checkpoint compaction", re.IGNORECASE
)


def without_tags(text: str, tags: tuple[str, ...] = _CLIENT_TAGS) -> str:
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
    words = _without_clients_text("\n".join(part.text for part in message.parts if isinstance(part, TextPart)))
    return "" if words.startswith(_INTERRUPTION) and words.endswith("]") else words


def _without_clients_text(text: str) -> str:
    text = without_tags(text, _CLIENT_TAGS + _CONTEXT_TAGS)
    if text.startswith(_PROJECT_RULES):
        return ""
    for tag in _OWN_WORDS:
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


def side_request(request: ChatRequest) -> SideRequest | None:
    roles = [message.role for message in request.messages]
    if "assistant" in roles:
        return "compaction" if _ends_by_asking_for_a_summary(request) else None
    if request.tools:
        return None
    if request.response_schema and request.response_schema.get("required") == ["title"]:
        return "title" if roles[0] == "system" else None
    last = request.messages[-1].text
    if last.startswith("### Task:") and "<chat_history>" in last:
        return "title"  # Open WebUI's tags and follow-ups count as titles
    if _asks_for_compaction(request):
        return "compaction"
    if _asks_for_title(request, roles):
        return "title"
    return None


def _opening(request: ChatRequest, message_count: int) -> str:
    return "\n".join(message.text[:_SCANNED_CHARS] for message in request.messages[:message_count])


def _ends_by_asking_for_a_summary(request: ChatRequest) -> bool:
    """Claude Code and Codex add a long order to the history. A user who wants a summary says so in a line."""
    last = request.messages[-1]
    if last.role != "user":
        return False
    order = without_tags(last.text[-_MAX_ORDER_CHARS:])
    return len(order) > _MIN_ORDER_CHARS and _ORDER_TO_COMPACT.search(order[:_SCANNED_CHARS]) is not None


def _asks_for_compaction(request: ChatRequest) -> bool:
    last = request.messages[-1].text
    if "<conversation>" in last and "</conversation>" in last:
        return True
    # A user who only talks about summaries has neither a system prompt nor a transcript.
    has_system_prompt = request.messages[0].role == "system" or last.startswith("You are ")
    has_transcript = len(last) > _SCANNED_CHARS
    if not has_system_prompt and not has_transcript:
        return False
    message_count = 2 if len(last) > _WHOLE_CHARS else 1
    return _COMPACTION.search(_opening(request, message_count)) is not None


def _asks_for_title(request: ChatRequest, roles: Sequence[str]) -> bool:
    if roles == ["system", "user", "user"]:
        return re.search(r"\btitle", _opening(request, 2), re.IGNORECASE) is not None
    return roles[0] == "system" and _TITLE.search(_opening(request, 1)) is not None

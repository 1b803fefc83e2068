"""The requests that a client makes for itself: for a chat's title, or for a summary in place of its history."""

import re
from typing import Literal

from tandem.actors.chat.request import ChatRequest
from tandem.api.reading.clients.registry import client_of
from tandem.api.reading.words import without_tags

SideRequest = Literal["title", "compaction"]

_SCANNED_CHARS = 1_500
_MIN_ORDER_CHARS = 200  # a user who wants a summary says so in a line
_MIN_TRANSCRIPT_CHARS = 400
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


def side_request(request: ChatRequest) -> SideRequest | None:
    client, last = client_of(request), request.messages[-1]
    roles = [message.role for message in request.messages]
    if "assistant" in roles:  # the client has added its order to the history
        order = without_tags(last.parts[-1].text) if last.role == "user" and last.parts else ""
        is_ordered = client.compaction and len(order) > _MIN_ORDER_CHARS and re.match(client.compaction, order)
        return "compaction" if is_ordered else None
    if request.tools:
        return None
    if request.response_schema and request.response_schema.get("required") == ["title"]:
        return "title" if roles[0] == "system" else None
    if client.title and re.match(client.title, last.text):
        return "title"
    if _asks_for_compaction(request):
        return "compaction"
    if roles == ["system", "user", "user"]:
        return "title" if re.search(r"\btitle", _opening(request, 2), re.IGNORECASE) else None
    return "title" if roles[0] == "system" and _TITLE.search(_opening(request, 1)) else None


def _opening(request: ChatRequest, message_count: int) -> str:
    return "\n".join(message.text[:_SCANNED_CHARS] for message in request.messages[:message_count])


def _asks_for_compaction(request: ChatRequest) -> bool:
    last = request.messages[-1].text
    if "<conversation>" in last and "</conversation>" in last:
        return True
    # A user who only talks about summaries has neither a system prompt nor a transcript.
    has_system_prompt = request.messages[0].role == "system" or last.startswith("You are ")
    has_transcript = len(last) > _SCANNED_CHARS
    if not has_system_prompt and not has_transcript:
        return False
    message_count = 2 if len(last) > _MIN_TRANSCRIPT_CHARS else 1
    return _COMPACTION.search(_opening(request, message_count)) is not None

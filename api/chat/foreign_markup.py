"""The stage that makes Tandem's markup plain text where it stands in a user's message, a file or a page.

The model reads such a tag with another first character. Where it writes that back, in words or in a call, the client
gets the text as it was.
"""

import re
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished, joined_calls
from tandem.actors.chat.markers import partial_marker_length
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events
from tandem.packages.note import STAND_IN, TAG_START, defused

_NAMES = ("tandem_", "/tandem_")
_DEFUSED = re.compile(rf"(?:{STAND_IN}|\\u{ord(STAND_IN):x})(?=/?tandem_)", re.IGNORECASE)


def _restored(text: str) -> str:
    return _DEFUSED.sub("<", text)


def has_foreign_markup(request: ChatRequest) -> bool:
    """A system prompt is the client's own word, and may teach the tags."""
    return any(message.role in ("user", "tool") and TAG_START.search(message.text) for message in request.messages)


def _as_plain_text(message: ChatMessage) -> ChatMessage:
    if message.role == "system":
        return message
    calls = tuple(replace(call, arguments=defused(call.arguments)) for call in message.tool_calls)
    return replace(message, text=defused(message.text), tool_calls=calls)


def defuse_markup(turn: Turn, request: ChatRequest, rest: Rest) -> Events:
    is_untouched = turn.caller.mode in ("raw", "shadow") or (turn.plan and turn.plan.is_untouched)
    if is_untouched or not has_foreign_markup(request):
        return rest(turn, request)
    return _restoring(rest(turn, replace(request, messages=tuple(map(_as_plain_text, request.messages)))))


async def _restoring(events: Events) -> Events:
    """Calls wait until they are whole."""
    held = ""
    with_calls: list[Delta] = []
    async with aclosing(events):
        async for batch in events:
            passed: list[ChatEvent] = []
            for event in batch:
                if isinstance(event, Finished):
                    calls = (replace(call, arguments=_restored(call.arguments)) for call in joined_calls(with_calls))
                    passed.append(Delta(held, tool_calls=tuple(calls)))
                elif isinstance(event, Delta):
                    with_calls.append(Delta(tool_calls=event.tool_calls))
                    text = _restored(held + event.content)
                    end = len(text) - partial_marker_length(text.lower(), [STAND_IN + name for name in _NAMES])
                    event, held = replace(event, content=text[:end], tool_calls=()), text[end:]
                passed.append(event)
            if passed := [event for event in passed if event != Delta()]:
                yield passed
